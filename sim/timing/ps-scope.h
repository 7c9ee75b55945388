/* The steps that a figure is taken over: a pass, one of its stages, or one step of its recipe. */

#pragma once

#include "sim/timing/ps-timing.h"

typedef struct
{
  PsPassId pass;
  guint32 stage; /* among the pass's stages, or PS_NONE */
  gboolean has_recipe_step;
  guint recipe_step;
} PsScope;

static inline PsScope
ps_scope_of_pass (PsPassId pass)
{
  return (PsScope){ pass, PS_NONE };
}

static inline PsScope
ps_scope_of_recipe_step (PsPassId pass, guint recipe_step)
{
  return (PsScope){ pass, PS_NONE, TRUE, recipe_step };
}

static inline gboolean
ps_scope_is_whole_pass (PsScope scope)
{
  return scope.stage == PS_NONE && !scope.has_recipe_step;
}

gboolean ps_scope_has_step (PsScope scope, const PsProgram *program, guint32 step);

/* The main steps of a scope do its own work: a stage's compute step, or those that the program
 * marks. A recipe step that is no pool has its vertices for them. */
gboolean ps_scope_is_main_step (PsScope scope, const PsPlan *plan, guint32 step);

/* The one to show. A recipe step without a main step gives its last, and a view, which has none,
 * the pass's. */
guint32 ps_scope_get_main_step (PsScope scope, const PsPlan *plan);

/* Vertex cycles if all its main steps run PopLibs' own codelets, else modelled. */
PsFigureKind ps_scope_get_main_figure_kind (PsScope scope, const PsPlan *plan);

/* The real taps of its pools. */
guint64 ps_scope_count_taps (PsScope scope, const PsPlan *plan);
