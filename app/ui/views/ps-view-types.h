/* The constructors behind the table of views. */

#pragma once

#include "app/ui/widgets/ps-view.h"

GtkWidget *ps_layers_view_new (PsSession *session);
GtkWidget *ps_lowering_view_new (PsSession *session);
GtkWidget *ps_program_view_new (PsSession *session);
GtkWidget *ps_flow_view_new (PsSession *session);
GtkWidget *ps_tiles_view_new (PsSession *session);
GtkWidget *ps_cycles_view_new (PsSession *session);
GtkWidget *ps_search_page_new (PsSession *session);
GtkWidget *ps_verify_view_new (PsSession *session);
GtkWidget *ps_faster_view_new (PsSession *session);
GtkWidget *ps_compare_view_new (PsSession *session);
GtkWidget *ps_sweep_view_new (PsSession *session);
