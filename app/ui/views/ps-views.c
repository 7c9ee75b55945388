#include "config.h"

#include "app/ui/views/ps-views.h"

#include "app/ui/views/ps-view-types.h"

#include <glib/gi18n.h>

const PsViewInfo *
ps_views_list (guint *n_views)
{
  static const PsViewInfo views[] = {
    { "lowering", N_ ("Lowering"), ps_lowering_view_new },
    { "tiles", N_ ("Tiles"), ps_tiles_view_new },
    { "cycles", N_ ("Cycles"), ps_cycles_view_new },
    { "search", N_ ("Search"), ps_search_page_new },
    { "verify", N_ ("Verify"), ps_verify_view_new },
    { "compare", N_ ("Compare"), ps_compare_view_new },
    { "sweep", N_ ("Sweep"), ps_sweep_view_new },
  };

  *n_views = G_N_ELEMENTS (views);
  return views;
}
