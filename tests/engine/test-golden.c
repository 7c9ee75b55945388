/* Holds plans to a table, so that no change alters what PopLibs would do. Each line of the table
 * is a problem, a tab, and its plan: every stage's figures, and a checksum of its vertices' tiles,
 * fields, worklists and cycles. Of a route that is Poolscope's own, only the method is held.
 *
 * With --print, this writes the table's problems with today's plans. */

#include "engine/formats/json/ps-problem-json.h"
#include "tests/support/ps-test-problems.h"

#include <string.h>

static void
add_numbers (GChecksum *checksum, const guint64 *numbers, gsize n_numbers)
{
  for (gsize i = 0; i < n_numbers; i++)
    {
      const guint64 bytes = GUINT64_TO_LE (numbers[i]);

      g_checksum_update (checksum, (const guchar *) &bytes, sizeof bytes);
    }
}

#define ADD(checksum, ...)                                                                         \
  add_numbers (checksum, (const guint64[]){ __VA_ARGS__ },                                         \
               sizeof ((const guint64[]){ __VA_ARGS__ }) / sizeof (guint64))

static void
add_state (GChecksum *checksum, const PsVertexState *state)
{
  const PsWorklist *worklist = ps_vertex_state_get_worklist (state);

  ADD (checksum, state->init_info, state->n_chan_groups_m1, state->chans_per_group_dm1,
       state->in_stride_d, state->out_stride_d, state->in_slice_size, state->out_slice_size);
  add_numbers (checksum, worklist->start_pos, PS_N_WORKERS);
  for (const PsWorkRow *row = worklist->rows; row < worklist->rows + worklist->n_rows; row++)
    ADD (checksum, row->out_base, row->in_base, row->n_entries);
  for (guint64 i = 0; i < worklist->n_entries; i++)
    ADD (checksum, worklist->entries[i].out_offset, (guint64) worklist->entries[i].in_offset,
         worklist->entries[i].count_m1);
}

static void
describe_stage (GString *text, const PsPlan *plan, const PsStage *stage)
{
  const PsPartition *partition = &stage->choice.chosen.partition;
  const PsRange range = plan->program.steps[stage->compute_step].vertices;
  const guint64 figures[] = {
    stage->view.detected_chans_per_group,
    partition->use_grouped_width,
    partition->chans_per_group,
    partition->chan_groups,
    partition->batch,
    stage->choice.chosen.cycles,
    stage->choice.n_optimal,
    stage->zero_required,
    stage->n_vertices,
    stage->max_vertex_cycles,
    stage->sum_vertex_cycles,
  };
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);

  add_numbers (checksum, partition->field, stage->view.params.n_dims);
  for (guint32 v = range.first; v < range.first + range.count; v++)
    {
      const PsVertex *vertex = &plan->program.vertices[v];

      ADD (checksum, vertex->tile, vertex->cycles, (guint64) (1 / vertex->scale + 0.5));
      add_state (checksum, vertex->state);
    }

  g_string_append_printf (text, " %s", ps_role_to_string (stage->role));
  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    g_string_append_printf (text, ":%" G_GUINT64_FORMAT, figures[i]);
  g_string_append_printf (text, ":%.12s", g_checksum_get_string (checksum));
}

/* A line of the table, for the problem that `line` starts with. */
static char *
replan (const char *line)
{
  const gsize length = strcspn (line, "\t");
  GString *text = g_string_new_len (line, (gssize) length);
  g_autoptr (GError) error = NULL;
  PsProblem problem;

  ps_problem_from_json (line, length, 1, &problem, &error);
  g_assert_no_error (error);

  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);

  for (const PsPass *pass = plan->passes; pass < plan->passes + PS_N_PASSES; pass++)
    {
      g_string_append_printf (text, "\t%s", ps_method_to_string (pass->method));
      for (guint i = 0; i < pass->n_stages; i++)
        describe_stage (text, plan, &pass->stages[i]);
    }

  return g_string_free (text, FALSE);
}

static GStrv
read_table (void)
{
  g_autofree char *path = g_test_build_filename (G_TEST_DIST, "data", "golden-plans.tsv", NULL);
  g_autofree char *text = NULL;
  g_autoptr (GError) error = NULL;

  g_file_get_contents (path, &text, NULL, &error);
  g_assert_no_error (error);

  return g_strsplit (g_strchomp (text), "\n", -1);
}

static void
test_plans_match_the_table (void)
{
  g_auto (GStrv) lines = read_table ();

  g_assert_cmpuint (g_strv_length (lines), >=, 300);
  for (char **line = lines; *line != NULL; line++)
    {
      g_autofree char *planned = replan (*line);

      g_assert_cmpstr (planned, ==, *line);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  if (g_strcmp0 (argv[1], "--print") == 0)
    {
      g_auto (GStrv) lines = read_table ();

      for (char **line = lines; *line != NULL; line++)
        {
          g_autofree char *planned = replan (*line);

          g_print ("%s\n", planned);
        }
      return 0;
    }

  g_test_add_func ("/golden/plans", test_plans_match_the_table);

  return g_test_run ();
}
