#include "config.h"

#include "app/ui/views/ps-views.h"

#include "app/ui/views/ps-view-types.h"

#include <glib/gi18n.h>

const PsViewInfo *
ps_views_list (guint *n_views)
{
  static const PsViewInfo views[] = {
    { "lowering", PS_VIEW_GROUP_HAPPENS, N_ ("Lowering"), ps_lowering_view_new },
    { "program", PS_VIEW_GROUP_HAPPENS, N_ ("Program"), ps_program_view_new },
    { "flow", PS_VIEW_GROUP_HAPPENS, N_ ("Flow"), ps_flow_view_new },
    { "tiles", PS_VIEW_GROUP_HAPPENS, N_ ("Tiles"), ps_tiles_view_new },
    { "cycles", PS_VIEW_GROUP_COSTS, N_ ("Cycles"), ps_cycles_view_new },
    { "search", PS_VIEW_GROUP_COSTS, N_ ("Search"), ps_search_page_new },
    { "verify", PS_VIEW_GROUP_RIGHT, N_ ("Verify"), ps_verify_view_new },
    { "faster", PS_VIEW_GROUP_WHAT_IF, N_ ("Faster"), ps_faster_view_new },
    { "compare", PS_VIEW_GROUP_WHAT_IF, N_ ("Compare"), ps_compare_view_new },
    { "sweep", PS_VIEW_GROUP_WHAT_IF, N_ ("Sweep"), ps_sweep_view_new },
    { "layers", PS_VIEW_GROUP_MODEL, N_ ("Layers"), ps_layers_view_new },
  };

  *n_views = G_N_ELEMENTS (views);
  return views;
}
