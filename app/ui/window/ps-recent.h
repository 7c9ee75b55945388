/* The files last opened or saved, kept in the settings. */

#pragma once

#include <gio/gio.h>

void ps_recent_add (GSettings *settings, const char *path);
void ps_recent_remove (GSettings *settings, const char *path);

/* Follows the settings. Its items activate `win.open-path`. */
GMenuModel *ps_recent_menu_new (GSettings *settings);
