#include "engine/schedule/ps-pass.h"

void
ps_pass_clear (PsPass *pass)
{
  for (guint i = 0; i < pass->n_stages; i++)
    g_free (pass->stages[i].regions);
  g_free (pass->stages);
  g_free (pass->routes);
}

const PsRoute *
ps_pass_find_route (const PsPass *pass, guint recipe_step)
{
  for (guint i = 0; i < pass->n_routes; i++)
    if (pass->routes[i].recipe_step == recipe_step)
      return &pass->routes[i];

  return NULL;
}

const PsStage *
ps_pass_find_stage (const PsPass *pass, guint recipe_step, PsRole role)
{
  for (guint i = 0; i < pass->n_stages; i++)
    if (pass->stages[i].recipe_step == recipe_step && pass->stages[i].role == role)
      return &pass->stages[i];

  return NULL;
}

guint64
ps_pass_planner_cycles (const PsPass *pass)
{
  guint64 cycles = 0;

  for (guint i = 0; i < pass->n_stages; i++)
    cycles += pass->stages[i].choice.chosen.cycles;

  return cycles;
}

const char *
ps_method_to_string (PsMethod method)
{
  static const char *const names[] = {
    [PS_METHOD_POOLING] = "pooling",         [PS_METHOD_REDUCTION] = "reduction",
    [PS_METHOD_BROADCAST] = "broadcast",     [PS_METHOD_CONVOLUTION] = "convolution",
    [PS_METHOD_ELEMENTWISE] = "elementwise",
  };

  return names[method];
}
