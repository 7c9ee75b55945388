/* How lines and the selection find each other. A touch with more keys is a narrower place. */

#include "app/listing/ps-listing-private.h"
#include "sim/timing/ps-scope.h"

static gboolean
range_holds (PsRange outer, PsRange inner)
{
  return inner.count > 0 && inner.first >= outer.first
         && inner.first + inner.count <= outer.first + outer.count;
}

/* A touch without keys is nowhere, not everywhere. */
static gboolean
touch_holds (const PsTouch *outer, const PsTouch *inner)
{
  gboolean has_key = FALSE;

  for (guint key = 0; key < PS_N_TOUCH_KEYS; key++)
    {
      if (outer->keys[key].count > 0 && !range_holds (outer->keys[key], inner->keys[key]))
        return FALSE;
      has_key |= outer->keys[key].count > 0;
    }

  return has_key;
}

PsRelation
ps_touch_relate (const PsTouch *line, const PsTouch *place)
{
  if (touch_holds (line, place))
    return PS_RELATION_HOLDS;

  return touch_holds (place, line) ? PS_RELATION_WITHIN : PS_RELATION_NONE;
}

guint32
ps_touch_get (const PsTouch *touch, PsTouchKey key)
{
  return touch->keys[key].count > 0 ? touch->keys[key].first : PS_NONE;
}

PsTouch
ps_touch_of_step (const PsProgram *program, guint32 step)
{
  const PsStep *info = &program->steps[step];

  return (PsTouch){ {
      [PS_TOUCH_RECIPE_STEP] = { info->recipe_step, 1 },
      [PS_TOUCH_STAGE] = { info->stage, info->stage != PS_NONE },
      [PS_TOUCH_STEP] = { step, 1 },
  } };
}

PsTouch
ps_touch_of_selection (const PsSelection *selection, const PsPlan *plan)
{
  PsTouch touch = ps_touch_of_step (&plan->program, ps_selection_get_step (selection, plan));

  touch.keys[PS_TOUCH_WORKER] = (PsRange){ selection->worker, selection->worker != PS_NONE };
  touch.keys[PS_TOUCH_ENTRIES] = (PsRange){ selection->entry, selection->entry != PS_NONE };
  touch.keys[PS_TOUCH_PART] = (PsRange){ PS_PART_TAP, selection->entry != PS_NONE };

  return touch;
}

/* The step that a selection can name: the next with vertices, or else the last. */
static guint32
find_vertices (const PsPlan *plan, PsPassId pass, guint32 from)
{
  const PsRange steps = plan->program.passes[pass].steps;
  guint32 found = plan->passes[pass].lead_step;

  for (guint32 s = steps.first; s < steps.first + steps.count; s++)
    if (plan->program.steps[s].vertices.count > 0)
      {
        found = s;
        if (s >= from)
          break;
      }

  return found;
}

/* PS_NONE if the touch names no step, or holds the selected one. */
static guint32
find_step (const PsTouch *touch, const PsPlan *plan, const PsSelection *selection)
{
  const PsStep *selected = &plan->program.steps[ps_selection_get_step (selection, plan)];
  const guint32 stage = ps_touch_get (touch, PS_TOUCH_STAGE);
  const guint32 recipe_step = ps_touch_get (touch, PS_TOUCH_RECIPE_STEP);

  if (ps_touch_get (touch, PS_TOUCH_STEP) != PS_NONE)
    return ps_touch_get (touch, PS_TOUCH_STEP);
  if (stage != PS_NONE)
    return stage == selected->stage ? PS_NONE
                                    : plan->passes[selection->pass].stages[stage].compute_step;
  if (recipe_step == PS_NONE || recipe_step == selected->recipe_step)
    return PS_NONE;

  return ps_scope_get_main_step (ps_scope_of_recipe_step (selection->pass, recipe_step), plan);
}

void
ps_listing_select_line (const PsListing *listing, guint index, const PsPlan *plan,
                        PsSelection *selection)
{
  const PsTouch *touch = &ps_listing_get_line (listing, index)->touch;
  const guint32 named = find_step (touch, plan, selection);
  const guint32 worker = ps_touch_get (touch, PS_TOUCH_WORKER);

  if (named == PS_NONE)
    return;

  const guint32 step = find_vertices (plan, listing->pass, named);

  if (step != ps_selection_get_step (selection, plan))
    ps_selection_follow_to_step (selection, plan, step);
  if (listing->tile != PS_NONE && listing->tile != selection->tile)
    ps_selection_select_tile (selection, listing->tile);

  if (touch->keys[PS_TOUCH_ENTRIES].count == 1)
    ps_selection_select_entry (selection, plan, ps_touch_get (touch, PS_TOUCH_ENTRIES));
  else if (worker != PS_NONE)
    ps_selection_select_worker (selection, worker);
}
