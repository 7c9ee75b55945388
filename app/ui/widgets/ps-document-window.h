/* A document in a window of its own, for what the terminal would print after a command. */

#pragma once

#include "app/document/ps-document.h"

#include <gtk/gtk.h>

/* Add text and tables to it; flushing shows the window, named "document", over that of `widget`. */
PsDocument *ps_window_document_new (gpointer widget, const char *title);
