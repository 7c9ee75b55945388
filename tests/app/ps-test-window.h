/* Drives the real window from a test. Without a display, a program that uses it is skipped. */

#pragma once

#include "app/ui/window/ps-window.h"

/* In place of g_test_init(). Settings live in memory. */
void ps_test_window_init (int *argc, char ***argv);

/* A 1280×720 window on the default preset, on screen and settled. Close it when done. */
PsWindow *ps_test_window_new (void);
/* Without asking about edits. Fails unless the window and its session are freed. */
void ps_test_window_close (PsWindow *window);

/* Opens SOURCE, given as on the command line, dropping any unsaved edit; then settles. */
void ps_test_window_open (PsWindow *window, const char *source_arguments);

/* Waits until no work is under way and a frame has been drawn. Values may still be due. */
void ps_test_window_settle (PsWindow *window);
void ps_test_window_wait_for_frame (PsWindow *window);
/* Settles, starts the run if it is only waiting for a pause, and returns it; NULL if it failed. */
const PsRun *ps_test_window_wait_for_run (PsWindow *window);
/* Likewise for the search for faster lowerings, which a test's window does not start unasked. */
const PsOptimisation *ps_test_window_wait_for_search (PsWindow *window);

/* "win.undo", or with a target: "win.view::tiles", "win.layer(uint32 1)". It must be enabled. */
void ps_test_window_activate (PsWindow *window, const char *detailed_action);

/* The widget of that name, which must exist. */
GtkWidget *ps_test_window_find (PsWindow *window, const char *name);
/* The `nth` widget of a type within `root`, from 0; it must exist. */
gpointer ps_test_find_type (GtkWidget *root, GType type, guint nth);

/* The editor's entry for a field such as "numChannels" or "stride[1]". */
GtkEditable *ps_test_window_get_entry (PsWindow *window, const char *field);
/* Replaces the entry's text and presses Enter. Does not wait. */
void ps_test_window_type (PsWindow *window, const char *field, const char *text);

/* Whether a label on screen within `root` contains `text`. */
gboolean ps_test_shows_text (GtkWidget *root, const char *text);

/* The message dialog over the window, or NULL. */
AdwMessageDialog *ps_test_window_get_dialog (PsWindow *window);
/* Answers it, as with "cancel", "discard", "save" or "close", and settles. */
void ps_test_window_answer (PsWindow *window, const char *response);

/* Writes a file in a directory that goes when the program ends, and returns its path. NULL only
 * gives the path. */
char *ps_test_write_file (const char *name, const char *contents);
