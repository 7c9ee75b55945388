/* Lays out three children: the whole program, a tile, and its codelets. They stand side by side as
 * far as there is room for lines of code, and above each other beyond that. */

#pragma once

#include <gtk/gtk.h>

#define PS_TYPE_PROGRAM_PANES (ps_program_panes_get_type ())
G_DECLARE_FINAL_TYPE (PsProgramPanes, ps_program_panes, PS, PROGRAM_PANES, GtkWidget)
