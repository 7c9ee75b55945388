/* Verification is worth something only if it can fail. These tests damage good plans. */

#include "tests/support/ps-test-runs.h"

/* A plan, and the compute step to damage. */
typedef struct
{
  const char *name;
  PsProblem (*problem) (void);
  PsPassId pass;
  PsCodelet codelet;
} Victim;

/* Gets a vertex from the middle of the step. FALSE if there is nothing of its kind to damage. */
typedef struct
{
  const char *name;
  gboolean (*apply) (PsProgram *program, PsStep *step, PsVertex *vertex);
  gboolean leaves_poison;
} Damage;

typedef struct
{
  const Victim *victim;
  const Damage *damage;
} Case;

static PsProblem
max_pool (void)
{
  return ps_test_problem (PS_POOL_MAX, 16, 15, 3, 2, 1, 8);
}

static PsProblem
scaled_max_pool (void)
{
  PsProblem problem = max_pool ();

  problem.options.scaled_gradient = TRUE;
  return problem;
}

static PsProblem
avg_pool (void)
{
  return ps_test_problem (PS_POOL_AVG, 16, 15, 3, 2, 0, 8);
}

static PsProblem
padded_avg_pool (void)
{
  return ps_test_problem (PS_POOL_AVG, 16, 15, 3, 1, 1, 4);
}

static PsProblem
global_avg_pool (void)
{
  return ps_test_problem (PS_POOL_AVG, 48, 12, 12, 1, 0, 8);
}

static PsProblem
global_max_pool (void)
{
  return ps_test_problem (PS_POOL_MAX, 48, 12, 12, 1, 0, 8);
}

static PsProblem
convolved_pool (void)
{
  PsProblem problem = ps_test_problem (PS_POOL_SUM, 16, 64, 3, 1, 0, 4);

  problem.options.optimize_for_speed = TRUE;
  return problem;
}

static const Victim victims[] = {
  { "max", max_pool, PS_PASS_FWD, PS_CODELET_MAX_POOLING },
  { "avg", avg_pool, PS_PASS_FWD, PS_CODELET_SUM_POOLING },
  { "selective-scaling", padded_avg_pool, PS_PASS_FWD, PS_CODELET_SELECTIVE_SCALING },
  { "max-backward", max_pool, PS_PASS_BWD, PS_CODELET_MAX_POOLING_GRAD },
  { "max-scale", scaled_max_pool, PS_PASS_BWD, PS_CODELET_MAX_POOLING_GRADIENT_SCALE },
  { "avg-backward", avg_pool, PS_PASS_BWD, PS_CODELET_SUM_POOLING },
  { "reduce-add", global_avg_pool, PS_PASS_FWD, PS_CODELET_REDUCE_ADD },
  { "reduce-max", global_max_pool, PS_PASS_FWD, PS_CODELET_REDUCE_MAX },
  { "broadcast", global_avg_pool, PS_PASS_BWD, PS_CODELET_BROADCAST },
  { "convolution", convolved_pool, PS_PASS_FWD, PS_CODELET_DEPTHWISE_CONV },
};

static PsWorklist *
worklist_of (const PsVertex *vertex)
{
  if (!ps_codelet_walks_worklist (vertex->codelet))
    return NULL;

  return (PsWorklist *) ps_vertex_state_get_worklist (vertex->state);
}

/* By one position, so that it stays inside the window. */
static gboolean
shift_offset (PsProgram *program, PsStep *step, PsVertex *vertex)
{
  PsWorklist *worklist = worklist_of (vertex);

  if (worklist != NULL)
    worklist->entries[0].in_offset++;
  return worklist != NULL;
}

static gboolean
drop_entry (PsProgram *program, PsStep *step, PsVertex *vertex)
{
  PsWorklist *worklist = worklist_of (vertex);

  if (worklist != NULL)
    worklist->rows[worklist->n_rows / 2].n_entries--;
  return worklist != NULL;
}

static gboolean
drop_worker (PsProgram *program, PsStep *step, PsVertex *vertex)
{
  PsWorklist *worklist = worklist_of (vertex);

  if (worklist != NULL)
    worklist->start_pos[PS_N_WORKERS - 1] = worklist->start_pos[PS_N_WORKERS - 2];
  return worklist != NULL;
}

static gboolean
drop_transfer_to (PsProgram *program, guint32 buffer)
{
  for (guint32 m = 0; m < program->n_moves; m++)
    if (program->moves[m].dst_buffer == buffer)
      {
        program->moves[m].transfers.count--;
        return TRUE;
      }

  return FALSE;
}

static gboolean
drop_transfer (PsProgram *program, PsStep *step, PsVertex *vertex)
{
  return drop_transfer_to (program, vertex->operands[PS_OPERAND_IN]);
}

/* These values are only ever compared. */
static gboolean
drop_compared_transfer (PsProgram *program, PsStep *step, PsVertex *vertex)
{
  return drop_transfer_to (program, vertex->operands[PS_OPERAND_LIKE_OUT]);
}

static gboolean
drop_vertex (PsProgram *program, PsStep *step, PsVertex *vertex)
{
  step->vertices.count--;
  return TRUE;
}

static gboolean
misscale (PsProgram *program, PsStep *step, PsVertex *vertex)
{
  if (vertex->codelet == PS_CODELET_SELECTIVE_SCALING)
    ps_vertex_state_get_worklist (vertex->state)->scale_runs[0].divisor++;
  else if (vertex->codelet == PS_CODELET_SUM_POOLING || vertex->codelet == PS_CODELET_REDUCE_ADD)
    vertex->scale *= 1.02f;
  else
    return FALSE;

  return TRUE;
}

static const Damage damages[] = {
  { "worklist-offset", shift_offset },
  { "dropped-entry", drop_entry },
  { "dropped-worker", drop_worker },
  { "dropped-transfer", drop_transfer, TRUE },
  { "dropped-compared-transfer", drop_compared_transfer, TRUE },
  { "dropped-vertex", drop_vertex },
  { "wrong-scale", misscale },
};

/* The plan, verified and then damaged; NULL if the damage does not apply. */
static PsPlan *
damaged_plan (const Case *test, const PsData *data)
{
  PsProblem problem = test->victim->problem ();
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
  PsProgram *program = &plan->program;

  if (data != NULL)
    ps_run_unref (ps_test_run (plan, data, NULL));

  for (PsStep *step = program->steps; step < program->steps + program->n_steps; step++)
    {
      PsVertex *vertex = &program->vertices[step->vertices.first + step->vertices.count / 2];

      if (step->pass == test->victim->pass && step->vertices.count > 0
          && vertex->codelet == test->victim->codelet)
        return test->damage->apply (program, step, vertex) ? g_steal_pointer (&plan) : NULL;
    }

  g_error ("The plan for %s lacks its codelet", test->victim->name);
}

static void
test_damage_is_caught (gconstpointer user_data)
{
  const Case *test = user_data;
  PsData data = { PS_DATA_RANDOM };
  g_autoptr (GError) error = NULL;
  g_autoptr (PsPlan) plan = damaged_plan (test, &data);
  g_autoptr (PsRun) run = ps_run_new (plan, &data, NULL, NULL, &error);

  g_assert_no_error (error);

  const PsVerdict *verdict = &run->verdicts[test->victim->pass];

  g_assert_false (run->passed);
  g_assert_false (verdict->passed);
  g_assert_cmpuint (verdict->n_mismatches, >, 0);
  g_assert_cmpfloat (verdict->first_mismatch.check.error, >, verdict->first_mismatch.check.bound);
  if (test->damage->leaves_poison)
    g_assert_cmpuint (verdict->n_poisoned, >, 0);
  if (test->victim->pass == PS_PASS_BWD)
    g_assert_true (run->verdicts[PS_PASS_FWD].passed);
}

static void
test_mismatch_names_its_tile (void)
{
  PsProblem problem = avg_pool ();
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
  PsRange vertices = plan->program.steps[plan->passes[PS_PASS_FWD].lead_step].vertices;
  PsVertex *vertex = &plan->program.vertices[vertices.first + 3];
  PsElement first;

  vertex->scale = 1;

  g_autoptr (PsRun) run = ps_run_new (plan, NULL, NULL, NULL, NULL);
  const PsFinding *finding = &run->verdicts[PS_PASS_FWD].first_mismatch;

  g_assert_true (ps_program_identify (&plan->program, vertex->operands[PS_OPERAND_OUT], 0, &first));
  g_assert_cmpuint (finding->tile, ==, vertex->tile);
  g_assert_cmpmem (&finding->element, sizeof first, &first, sizeof first);
  g_assert_cmpfloat_with_epsilon (finding->check.actual, 9 * finding->check.expected, 0.05);
}

static void
test_other_tiles_memory_is_a_fault (void)
{
  PsProblem problem = max_pool ();
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
  PsRange range = plan->program.steps[plan->passes[PS_PASS_FWD].lead_step].vertices;
  PsVertex *vertices = &plan->program.vertices[range.first];
  g_autoptr (GError) error = NULL;

  vertices[0].operands[PS_OPERAND_IN] = vertices[1].operands[PS_OPERAND_IN];
  g_assert_null (ps_run_new (plan, NULL, NULL, NULL, &error));
  g_assert_error (error, PS_PROGRAM_ERROR, PS_PROGRAM_ERROR_FAULT);
}

static guint64
wild_number (guint64 old)
{
  switch (g_test_rand_int_range (0, 5))
    {
    case 0:
      return old + g_test_rand_int_range (1, 9);
    case 1:
      return old - g_test_rand_int_range (1, 9);
    case 2:
      return 0;
    case 3:
      return G_GUINT64_CONSTANT (1) << g_test_rand_int_range (0, 64);
    default:
      return G_MAXUINT64;
    }
}

#define ANY(array, length) (&(array)[g_test_rand_int_range (0, (gint32) (length))])
#define SCRAMBLE(field) ((field) = wild_number (field))

static void
scramble_worklist (const PsVertex *vertex)
{
  PsVertexState *state = (PsVertexState *) vertex->state;
  PsWorklist *worklist = (PsWorklist *) ps_vertex_state_get_worklist (state);
  PsWorkRow *row = ANY (worklist->rows, worklist->n_rows);
  PsWorkEntry *entry = ANY (worklist->entries, worklist->n_entries);
  guint64 *fields[] = {
    &state->init_info,
    &state->n_chan_groups_m1,
    &state->chans_per_group_dm1,
    &state->in_stride_d,
    &state->out_stride_d,
    &state->in_slice_size,
    &state->out_slice_size,
    ANY (worklist->start_pos, PS_N_WORKERS),
    &row->in_base,
    &row->out_base,
    &row->first_entry,
    &row->n_entries,
    &entry->out_offset,
    (guint64 *) &entry->in_offset,
    &entry->count_m1,
    &entry->kernel_index,
  };
  guint64 *field = *ANY (fields, G_N_ELEMENTS (fields));

  SCRAMBLE (*field);
}

static void
scramble (PsProgram *program)
{
  PsVertex *vertex = ANY (program->vertices, program->n_vertices);
  PsBuffer *buffer = ANY (program->buffers, program->n_buffers);
  PsStep *step = ANY (program->steps, program->n_steps);
  guint64 *sizes[] = { &vertex->n_outer, &vertex->n_middle, &vertex->n_inner, &buffer->n_elements,
                       &buffer->n_live };
  guint32 *indices[] = { ANY (vertex->operands, PS_N_OPERANDS),
                         &vertex->tile,
                         &buffer->tile,
                         &buffer->variable,
                         &step->vertices.count,
                         &step->moves.count };
  guint64 *size = *ANY (sizes, G_N_ELEMENTS (sizes));
  guint32 *index = *ANY (indices, G_N_ELEMENTS (indices));

  if (vertex->state != NULL && g_test_rand_bit ())
    scramble_worklist (vertex);
  else if (g_test_rand_bit ())
    *size = wild_number (*size) % (*size + 1000);
  else
    SCRAMBLE (*index);
}

/* The sanitizers are the judge here: a run ends in a result or an error, inside its memory. */
static void
test_scrambled_plans_stay_in_bounds (void)
{
  guint n_faults = 0;

  for (guint i = 0; i < (g_test_slow () ? 50000 : 500); i++)
    {
      PsProblem problem = ps_test_random_problem ();
      g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
      g_autoptr (GError) error = NULL;

      if (plan->program.n_vertices == 0)
        continue;
      scramble (&plan->program);

      g_autoptr (PsRun) run = ps_run_new (plan, NULL, NULL, NULL, &error);

      if (run == NULL)
        {
          g_assert_error (error, PS_PROGRAM_ERROR, PS_PROGRAM_ERROR_FAULT);
          n_faults++;
        }
    }

  g_assert_cmpuint (n_faults, >, 50);
}

int
main (int argc, char **argv)
{
  static Case cases[G_N_ELEMENTS (victims)][G_N_ELEMENTS (damages)];

  g_test_init (&argc, &argv, NULL);

  for (guint v = 0; v < G_N_ELEMENTS (victims); v++)
    for (guint d = 0; d < G_N_ELEMENTS (damages); d++)
      {
        cases[v][d] = (Case){ &victims[v], &damages[d] };

        g_autoptr (PsPlan) plan = damaged_plan (&cases[v][d], NULL);
        g_autofree char *path = g_strdup_printf ("/faults/%s/%s", victims[v].name, damages[d].name);

        if (plan != NULL)
          g_test_add_data_func (path, &cases[v][d], test_damage_is_caught);
      }

  g_test_add_func ("/faults/mismatch-names-its-tile", test_mismatch_names_its_tile);
  g_test_add_func ("/faults/other-tiles-memory-is-a-fault", test_other_tiles_memory_is_a_fault);
  g_test_add_func ("/faults/scrambled-plans-stay-in-bounds", test_scrambled_plans_stay_in_bounds);

  return g_test_run ();
}
