/* The dialogs that any widget may put over its window. */

#pragma once

#include <gtk/gtk.h>

void ps_show_error (gpointer widget, const char *heading, const char *message);

/* `path` is NULL if the user cancels. */
typedef void (*PsPathFunc) (gpointer widget, const char *path);

/* `name` is the one to suggest for saving, or NULL to open a file. Files of any name can be
 * opened, because their kind is told from their contents. The chooser goes with the widget. */
void ps_choose_file (gpointer widget, const char *title, const char *name, PsPathFunc on_chosen);

/* A file's name made of the letters and digits of any text, with that ending. */
char *ps_suggest_file_name (const char *text, const char *ending);
