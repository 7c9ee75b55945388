/* The proof of a program finds one wrong tap, however little it does to the values. */

#include "sim/verify/ps-structure.h"
#include "tests/support/ps-test-runs.h"

typedef enum
{
  DROPPED,
  DOUBLED,
  MOVED,
} Damage;

typedef struct
{
  PsPoolType type;
  guint kernel;
  PsPassId pass;
  Damage damage;
} Case;

/* A row of one entry of one tap, for the last worker. */
static void
add_tap (PsWorklist *worklist, guint64 out, guint64 in)
{
  worklist->rows = g_renew (PsWorkRow, worklist->rows, worklist->n_rows + 1);
  worklist->entries = g_renew (PsWorkEntry, worklist->entries, worklist->n_entries + 1);
  worklist->rows[worklist->n_rows++] = (PsWorkRow){ out, in, worklist->n_entries, 1 };
  worklist->entries[worklist->n_entries++] = (PsWorkEntry){ 0 };
  worklist->start_pos[PS_N_WORKERS - 1]++;
}

static const PsVertex *
find_pooling_vertex (const PsProgram *program, PsPassId pass)
{
  for (const PsStep *step = program->steps; step < program->steps + program->n_steps; step++)
    if (step->pass == pass && step->is_main)
      return &program->vertices[step->vertices.first];

  g_assert_not_reached ();
}

/* Damages the last tap of the first row, and returns its offsets in `out` and in `in`. */
static void
damage_tap (const PsVertex *vertex, Damage damage, guint64 *out, guint64 *in)
{
  const PsVertexState *state = vertex->state;
  const guint64 n_channels = ps_vertex_state_count_channels (state, PS_DTYPE_HALF);
  PsWorklist *worklist = (PsWorklist *) ps_vertex_state_get_worklist (state);
  PsWorkRow *row = &worklist->rows[0];
  PsWorkEntry *entry = &worklist->entries[row->first_entry + row->n_entries - 1];

  *out = row->out_base + entry->out_offset + entry->count_m1;
  *in = row->in_base + entry->in_offset + entry->count_m1;

  if (damage != DOUBLED && entry->count_m1 > 0)
    entry->count_m1--;
  else if (damage != DOUBLED)
    row->n_entries--;

  if (damage != DROPPED)
    add_tap (worklist, *out, damage == DOUBLED ? *in : state->in_slice_size / n_channels - 1);

  *out *= n_channels;
  *in *= n_channels;
}

static void
test_one_tap (gconstpointer user_data)
{
  const Case *test = user_data;
  const PsProblem problem =
      ps_test_problem (test->type, 4, test->kernel + 1, test->kernel, 1, 0, 1);
  g_autoptr (PsPlan) plan =
      ps_test_plan (&problem, test->pass == PS_PASS_FWD ? PS_PHASE_FWD : PS_PHASE_ALL);
  const PsVertex *vertex = find_pooling_vertex (&plan->program, test->pass);
  guint64 out, in;
  PsElement element, source;

  damage_tap (vertex, test->damage, &out, &in);

  g_autoptr (PsRun) run = ps_run_new (plan, NULL, NULL, NULL, NULL);
  const PsFlaw *flaw = &run->verdicts[test->pass].flaw;

  if (test->type == PS_POOL_MAX && test->pass == PS_PASS_FWD && test->damage == DOUBLED)
    {
      g_assert_cmpint (run->grade, ==, PS_GRADE_VERIFIED);
      return;
    }

  g_assert_cmpint (run->grade, ==, PS_GRADE_FAILED);
  g_assert_cmpint (run->verdicts[PS_PASS_FWD].passed, ==, test->pass == PS_PASS_BWD);
  g_assert_cmpint (flaw->kind, ==, PS_FLAW_TAPS);
  g_assert_cmpint (flaw->pass, ==, test->pass);
  g_assert_true (flaw->is_in_program);

  g_assert_true (
      ps_program_identify (&plan->program, vertex->operands[PS_OPERAND_OUT], out, &element));
  g_assert_true (
      ps_program_identify (&plan->program, vertex->operands[PS_OPERAND_IN], in, &source));
  g_assert_cmpmem (&flaw->element, sizeof element, &element, sizeof element);
  g_assert_cmpmem (&flaw->taps[0].source, sizeof source, &source, sizeof source);
  g_assert_cmpfloat (flaw->taps[0].found, ==, test->damage == DOUBLED ? 2 : 0);
  g_assert_cmpuint (flaw->n_taps, ==, test->damage == MOVED ? 2 : 1);
  if (test->damage == MOVED)
    g_assert_cmpfloat (flaw->taps[1].wanted, ==, 0);
}

static void
test_sum_for_a_maximum (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 8, 3, 1, 0, 1);
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_FWD);
  PsVertex *vertex = (PsVertex *) find_pooling_vertex (&plan->program, PS_PASS_FWD);
  PsFlaw flaw;

  /* The same taps, starting from 0 and added. */
  vertex->codelet = PS_CODELET_SUM_POOLING;
  vertex->scale = 1;
  g_assert_true (ps_structure_prove (plan, NULL, &flaw, NULL, NULL));
  g_assert_cmpint (flaw.kind, ==, PS_FLAW_STRAY);
}

static void
test_swapped_comparison (void)
{
  const PsProblem problem = ps_test_problem (PS_POOL_MAX, 4, 8, 3, 1, 0, 1);
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);
  PsVertex *vertex = (PsVertex *) find_pooling_vertex (&plan->program, PS_PASS_BWD);
  PsFlaw flaw;

  vertex->operands[PS_OPERAND_LIKE_IN] = vertex->operands[PS_OPERAND_LIKE_OUT];
  g_assert_true (ps_structure_prove (plan, NULL, &flaw, NULL, NULL));
  g_assert_cmpint (flaw.kind, ==, PS_FLAW_TAPS);
  g_assert_cmpint (flaw.pass, ==, PS_PASS_BWD);
}

int
main (int argc, char **argv)
{
  static const guint kernels[] = { 3, 31, 128 };
  static const char *const damages[] = { "dropped", "doubled", "moved" };

  g_test_init (&argc, &argv, NULL);

  for (PsPoolType type = PS_POOL_MAX; type <= PS_POOL_AVG; type++)
    for (guint k = 0; k < G_N_ELEMENTS (kernels); k++)
      for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
        for (Damage damage = DROPPED; damage <= MOVED; damage++)
          {
            const Case test = { type, kernels[k], pass, damage };
            g_autofree char *path =
                g_strdup_printf ("/structure/%s/%u/%s/%s", ps_pool_type_to_string (type),
                                 kernels[k], ps_pass_id_to_string (pass), damages[damage]);

            g_test_add_data_func_full (path, g_memdup2 (&test, sizeof test), test_one_tap, g_free);
          }

  g_test_add_func ("/structure/sum-for-a-maximum", test_sum_for_a_maximum);
  g_test_add_func ("/structure/swapped-comparison", test_swapped_comparison);

  return g_test_run ();
}
