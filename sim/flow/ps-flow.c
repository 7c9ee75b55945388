/* Chooses what a flow follows, and puts its scenes in the order of the program's steps. */

#include "sim/flow/ps-flow-private.h"

PsFlowScene *
ps_flow_maker_add_scene (PsFlowMaker *maker, PsFlowKind kind, guint32 step, guint32 tile)
{
  PsFlowScene *scene = g_new (PsFlowScene, 1);

  *scene = (PsFlowScene){ .kind = kind, .step = step, .tile = tile };
  g_ptr_array_add (maker->scenes, scene);
  return scene;
}

PsFlowFrame *
ps_flow_scene_add_frame (PsFlowScene *scene)
{
  scene->frames = g_renew (PsFlowFrame, scene->frames, scene->n_frames + 1);
  scene->frames[scene->n_frames] = (PsFlowFrame){ .source = PS_NONE, .worker = PS_NONE };
  return &scene->frames[scene->n_frames++];
}

PsStepper *
ps_flow_maker_get_stepper (PsFlowMaker *maker, const PsVertex *vertex)
{
  PsStepper *stepper = g_hash_table_lookup (maker->steppers, vertex);

  if (stepper != NULL || maker->run == NULL || maker->error != NULL)
    return stepper;

  stepper = ps_stepper_new (maker->program, vertex, maker->run->tensors[PS_TENSOR_INPUT],
                            maker->run->tensors[PS_TENSOR_GRAD_OUTPUT], maker->cancellable,
                            &maker->error);
  if (stepper != NULL)
    g_hash_table_insert (maker->steppers, (gpointer) vertex, stepper);

  return stepper;
}

/* Of a step's vertices, the one whose tile receives most in the exchange before it. Among equals,
 * one from the middle leaves room on a map for its suppliers. */
static const PsVertex *
find_busiest (const PsFlowMaker *maker, guint32 step)
{
  const PsProgram *program = maker->program;
  const PsRange vertices = program->steps[step].vertices;
  const PsVertex *first = &program->vertices[vertices.first];
  const PsVertex *middle = first + vertices.count * 5 / 8;
  const PsVertex *best = first;
  guint32 exchange = step;

  while (exchange > 0 && program->steps[exchange].moves.count == 0)
    exchange--;

  const PsTileStep *tiles = maker->timing->steps[exchange].tiles;

  for (const PsVertex *vertex = first; vertex < first + vertices.count; vertex++)
    {
      const guint64 own = tiles[vertex->tile].received_bytes;
      const guint64 most = tiles[best->tile].received_bytes;

      if (own > most || (own == most && ABS (vertex - middle) < ABS (best - middle)))
        best = vertex;
    }

  return best;
}

PsFlowFocus
ps_flow_maker_focus (const PsFlowMaker *maker, guint32 step)
{
  const PsPlan *plan = maker->plan;
  const PsSelection *selection = &maker->selection;
  PsFlowFocus focus = { step, ps_inspect_find_vertex (plan, step, selection->tile) };
  guint64 offset;

  if (maker->program->steps[step].vertices.count == 0)
    return focus;

  if (selection->has_element)
    {
      focus.element = ps_flow_find_tied (plan, selection->tensor, &selection->element,
                                         ps_inspect_result_tensor (plan, step));
      if (focus.vertex != NULL
          && ps_program_buffer_holds (maker->program, focus.vertex->operands[PS_OPERAND_OUT],
                                      &focus.element, &offset))
        return focus;

      const PsVertex *writer =
          ps_program_find_writer (maker->program, step, &focus.element, &offset);

      if (writer != NULL)
        return (PsFlowFocus){ step, writer, focus.element };
    }

  if (focus.vertex == NULL)
    focus.vertex = find_busiest (maker, step);
  if (!ps_program_identify (maker->program, focus.vertex->operands[PS_OPERAND_OUT], 0,
                            &focus.element))
    focus.element = (PsElement){ 0 };

  return focus;
}

static void
add_scenes (PsFlowMaker *maker, PsPassId pass)
{
  const PsProgram *program = maker->program;
  const PsRange steps = program->passes[pass].steps;
  const guint32 shown = ps_selection_get_step (&maker->selection, maker->plan);
  const PsFlowFocus lead =
      shown != PS_NONE ? ps_flow_maker_focus (maker, shown) : (PsFlowFocus){ 0 };

  if (maker->selection.tile == PS_NONE)
    maker->selection.tile = lead.vertex != NULL ? lead.vertex->tile : 0;

  ps_flow_scene_add_frame (
      ps_flow_maker_add_scene (maker, PS_FLOW_CHIP, PS_NONE, maker->selection.tile));
  ps_flow_add_rest (maker, PS_FLOW_REST, ps_pass_source_tensor (pass), &lead);

  for (guint32 s = steps.first;
       s < steps.first + steps.count && maker->error == NULL
       && !g_cancellable_set_error_if_cancelled (maker->cancellable, &maker->error);
       s++)
    if (program->steps[s].moves.count > 0)
      ps_flow_add_moves (maker, s);
    else if (program->steps[s].vertices.count > 0)
      {
        const PsFlowFocus focus = ps_flow_maker_focus (maker, s);

        if (program->steps[s].is_main && ps_codelet_walks_worklist (focus.vertex->codelet))
          ps_flow_add_windows (maker, &focus);
        ps_flow_add_work (maker, &focus);
        g_hash_table_remove_all (maker->steppers);
      }

  ps_flow_add_rest (maker, PS_FLOW_RESULT, ps_pass_result_tensor (pass), &lead);
}

PsFlow *
ps_flow_new (const PsTiming *timing, const PsSelection *selection, const PsRun *run,
             GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) scenes = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) steppers =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ps_stepper_free);
  PsFlowMaker maker = { timing,   timing->plan, &timing->plan->program, run, *selection, scenes,
                        steppers, cancellable };
  g_autoptr (PsFlow) flow = g_atomic_rc_box_new0 (PsFlow);
  guint ordinals[PS_N_FLOW_KINDS] = { 0 };

  add_scenes (&maker, selection->pass);

  flow->timing = ps_timing_ref (timing);
  flow->pass = selection->pass;
  flow->has_values = run != NULL;
  flow->n_scenes = scenes->len;
  flow->scenes = g_new (PsFlowScene, scenes->len);
  for (guint s = 0; s < scenes->len; s++)
    {
      PsFlowScene *scene = &flow->scenes[s];

      *scene = *(PsFlowScene *) scenes->pdata[s];
      scene->ordinal = ++ordinals[scene->kind];
      scene->first_frame = flow->n_frames;
      flow->n_frames += scene->n_frames;
    }

  if (maker.error != NULL)
    {
      g_propagate_error (error, maker.error);
      return NULL;
    }

  return g_steal_pointer (&flow);
}

PsFlow *
ps_flow_ref (const PsFlow *flow)
{
  return g_atomic_rc_box_acquire ((PsFlow *) flow);
}

static void
clear_flow (gpointer data)
{
  PsFlow *flow = data;

  for (PsFlowScene *scene = flow->scenes; scene < flow->scenes + flow->n_scenes; scene++)
    {
      for (PsFlowSheetId id = 0; id < PS_N_FLOW_SHEETS; id++)
        {
          for (guint f = 0; f < scene->n_frames; f++)
            {
              g_free (scene->frames[f].marks[id]);
              g_free (scene->frames[f].values[id]);
            }
          g_free (scene->sheets[id].cells);
        }
      g_free (scene->frames);
      g_free (scene->tile_bytes);
    }
  g_free (flow->scenes);
  ps_timing_unref (flow->timing);
}

void
ps_flow_unref (PsFlow *flow)
{
  g_atomic_rc_box_release_full (flow, clear_flow);
}

const PsFlowScene *
ps_flow_get_scene_at (const PsFlow *flow, guint frame)
{
  const PsFlowScene *scene = &flow->scenes[flow->n_scenes - 1];

  while (scene->first_frame > frame)
    scene--;

  return scene;
}

const char *
ps_flow_kind_to_string (PsFlowKind kind)
{
  static const char *const names[PS_N_FLOW_KINDS] = {
    [PS_FLOW_CHIP] = "chip",
    [PS_FLOW_REST] = "rest",
    [PS_FLOW_SYNC] = "sync",
    [PS_FLOW_EXCHANGE] = "exchange",
    [PS_FLOW_REARRANGE] = "rearrange",
    [PS_FLOW_PADDING] = "padding",
    [PS_FLOW_HOLES] = "holes",
    [PS_FLOW_WEIGHTS] = "weights",
    [PS_FLOW_WORKERS] = "workers",
    [PS_FLOW_LANES] = "lanes",
    [PS_FLOW_COMPUTE] = "compute",
    [PS_FLOW_REDUCE] = "reduce",
    [PS_FLOW_ELEMENTWISE] = "elementwise",
    [PS_FLOW_RESULT] = "result",
  };

  return names[kind];
}

char *
ps_flow_scene_dup_name (const PsFlowScene *scene)
{
  const char *kind = ps_flow_kind_to_string (scene->kind);

  return scene->ordinal == 1 ? g_strdup (kind) : g_strdup_printf ("%s-%u", kind, scene->ordinal);
}

const PsFlowScene *
ps_flow_find_scene (const PsFlow *flow, const char *name)
{
  for (guint s = 0; s < flow->n_scenes; s++)
    {
      g_autofree char *own = ps_flow_scene_dup_name (&flow->scenes[s]);

      if (g_str_equal (own, name))
        return &flow->scenes[s];
    }

  return NULL;
}

guint
ps_flow_scene_get_poster (const PsFlowScene *scene)
{
  switch (scene->kind)
    {
    case PS_FLOW_WORKERS:
      return scene->first_frame + scene->n_frames - 1;
    case PS_FLOW_HOLES:
    case PS_FLOW_LANES:
      return scene->first_frame + MIN (scene->n_frames - 1, 1);
    case PS_FLOW_COMPUTE:
    case PS_FLOW_REDUCE:
    case PS_FLOW_ELEMENTWISE:
      return scene->first_frame + (scene->n_frames - 1) / 2;
    default:
      return scene->first_frame;
    }
}
