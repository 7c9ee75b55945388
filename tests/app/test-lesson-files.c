/* Lessons as their authors write them: the reader, the check, marking and progress. */

#include "app/lessons/ps-lesson-places.h"
#include "app/lessons/ps-lesson-progress.h"
#include "app/report/ps-lesson-picture.h"
#include "engine/recipe/ps-recipe-text.h"

#include <glib/gstdio.h>

/* Three lines, so that a step starts on the fourth. */
#define HEAD                                                                                       \
  "<lesson set='inputFieldShape=6,6 kernelShape=2 stride=2 numChannels=4 tilesPerIPU=4'>\n"        \
  "<title>Mine</title>\n\n"
#define WORDS "<title>A</title><text>B</text>\n"
#define STEP(attributes, rest) HEAD "<step " attributes ">" WORDS rest "</step></lesson>"

#define EXERCISE(phase)                                                                            \
  "<lesson set='inputFieldShape=20,20 kernelShape=13 numChannels=256 tilesPerIPU=64 "              \
  "inputTruncationOrPaddingLower=6 inputTruncationOrPaddingUpper=6 phase=" phase "'>"              \
  "<title>Mine</title><step>" WORDS "<write goal='gain at-least 1.5' recipe='" SEPARATE            \
  "'>Q</write></step></lesson>"
#define SEPARATE "pool 1x13 pad 0x6; pool 13x1 pad 6x0"
#define CASCADE "pool 5x5 pad 2; pool 5x5 pad 2; pool 5x5 pad 2"

static PsLesson *
read_lesson (const char *text, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (text, strlen (text));

  return ps_lesson_new_from_bytes (bytes, "mine.lesson", "/nowhere/mine.lesson", error);
}

static PsPlayedStep *
play (const char *text, GError **error)
{
  g_autoptr (PsLesson) lesson = read_lesson (text, error);

  return lesson != NULL ? ps_lesson_play_step (lesson, 0, NULL, error) : NULL;
}

static PsLessonAttempt *
attempt_new (const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PsLesson) lesson = read_lesson (text, &error);

  g_assert_no_error (error);

  PsLessonAttempt *attempt = ps_lesson_attempt_new (lesson, 0, NULL, &error);

  g_assert_no_error (error);

  return attempt;
}

static void
test_mistake_gets_its_line_and_cause (void)
{
  static const struct
  {
    const char *text;
    guint line;
    const char *cause;
  } cases[] = {
    { "", 1, "empty" },
    { "<html/>", 1, "starts with <lesson>" },
    { HEAD "</lesson>", 1, "needs a <step>" },
    { HEAD "<step><title>A</title></step></lesson>", 4, "needs a <text>" },
    { HEAD "<step><title>A</text>\n</step></lesson>", 4, "“title”" },
    { HEAD "<!-- <step>\n -->\n<stepp/></lesson>", 6, "Did you mean “step”" },
    { HEAD "<step><title>caf\xe9</title></step></lesson>", 4, "UTF-8" },
    { STEP ("", "stray\nwords\n"), 5, "between elements" },
    { STEP ("", "<hint>a <b>c</b></hint>"), 5, "plain" },
    { STEP ("", "<text>C</text>"), 5, "one <text> too many" },
    { STEP ("\nveiw='tiles'\n", ""), 5, "Did you mean “view”" },
    { STEP ("view='tile'", ""), 4, "Did you mean “tiles”" },
    { STEP ("view='tiles'\npoint='tiles-tensr'", ""), 5, "“tiles-tensor”" },
    { STEP ("row='rule-flaten'", ""), 4, "“rule-flatten”" },
    { STEP ("scene='lane'", ""), 4, "“lanes”" },
    { STEP ("scene='holes'", ""), 4, "no scene “holes”" },
    { STEP ("scene='holes' picture='gap'", ""), 4, "no scene “holes”" },
    { STEP ("picture='heatmop'", ""), 4, "“heatmap”" },
    { STEP ("set='kernelShape=6'\npicture='candidates'", ""), 5, "search" },
    { STEP ("terms='halo hallo'", ""), 4, "no term “hallo”. Did you mean “halo”" },
    { STEP ("terms='zeitgeist'", ""), 4, "Define it with a <term>" },
    { HEAD "<term name='reuse'>" WORDS "</term><step terms='reuses'>" WORDS "</step></lesson>", 5,
      "Did you mean “reuse”" },
    { STEP ("", "<step>"), 5, "</step> is missing before this <step>" },
    { HEAD "<term name='a'>" WORDS "<step>", 5, "</term> is missing" },
    { STEP ("", "<hint>a\n<moral>b</moral>"), 6, "</hint> is missing before this <moral>" },
    { STEP ("", "<choose>Q<option when='1 is 1'>a</option></choose>"), 5, "</choose> is missing" },
    { STEP ("", "<hint>{applied:flaten}</hint>"), 5, "no figure “applied:flaten”" },
    { STEP ("set='stride = 1'", ""), 4, "KEY=VALUE" },
    { STEP ("set='strid=1'", ""), 4, "stride" },
    { STEP ("set='select=3,0'", ""), 4, "0 to 2" },
    { STEP ("set='select=a'", ""), 4, "whole numbers" },
    { STEP ("set='tile=4'", ""), 4, "0 to 3" },
    { STEP ("set='step=2'", ""), 4, "1 to 1" },
    { STEP ("set='data=rump'", ""), 4, "“ramp”" },
    { STEP ("set='phase=inference pass=bwd'", ""), 4, "no backward pass" },
    { STEP ("\nrecipe='pol 2x2'", ""), 5, "pol" },
    { STEP ("", "<hint>{outpt-width}</hint>"), 5, "no figure “outpt-width”" },
    { STEP ("", "<predict>Q</predict>"), 5, "“figure”" },
    { STEP ("", "<predict figure='value'>Q</predict>"), 5, "data=" },
    { STEP ("", "<predict figure='stride' then='kernelShape=9'>Q</predict>"), 5, "9" },
    { STEP ("", "<option when='1 is 1'>Q</option>"), 5, "follow a <choose>" },
    { STEP ("", "<choose>Q</choose>"), 4, "two <option>s" },
    { STEP ("", "<choose>Q</choose>\n<option when='1 is 1'>a</option>\n"
                "<option when='stride is 2'>b</option>"),
      5, "holds for 2" },
    { STEP ("", "<try goal='stride equals 1'>Q</try>"), 5, "no condition" },
    { STEP ("", "<try goal='stride is 1 and'>Q</try>"), 5, "no condition" },
    { STEP ("", "<try goal='stride is 2' free='stride'>Q</try>"), 5, "holds before" },
    { STEP ("", "<try goal='strid is 1' free='stride' then='stride=1'>Q</try>"), 5, "“strid”" },
    { STEP ("", "<try goal='stride is 1' then='stride=1'>Q</try>"), 5, "“free”" },
    { STEP ("", "<write goal='gain above 9' recipe='pool 2x2 stride 2'>Q</write>"), 5,
      "does not meet" },
    { STEP ("", "<write goal='gain above 9' recipe='pool 1x2 stride 2'>Q</write>"), 5,
      "does not compute" },
  };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) text = g_string_new (cases[i / 2].text);
      g_autofree char *place = g_strdup_printf ("mine.lesson, line %u: ", cases[i / 2].line);
      g_autoptr (GError) error = NULL;

      /* Each again as Windows saves it. */
      if (i % 2 == 1)
        g_string_replace (g_string_prepend (text, "\xef\xbb\xbf"), "\n", "\r\n", 0);

      g_autoptr (PsPlayedStep) played = play (text->str, &error);

      g_assert_null (played);
      if (!g_str_has_prefix (error->message, place)
          || strstr (error->message, cases[i / 2].cause) == NULL)
        g_test_fail_printf ("%s gives: %s", text->str, error->message);
    }
}

static void
test_text_is_plain (void)
{
  g_autoptr (PsLessonAttempt) attempt = attempt_new (
      "\xef\xbb\xbf<?xml version='1.0'?>\r\n" HEAD
      "<term name='halo'><title>Ring</title><text>My &amp; own</text></term>\r\n"
      "<step terms='halo tile'><title>%s</title><text>&lt;b&gt;{{a}}\r\n  is <!-- c -->{stride}"
      "<![CDATA[ <i>]]></text></step></lesson>\r\n");
  const char *title;
  const char *definition;

  g_assert_cmpstr (attempt->words.title, ==, "%s");
  g_assert_cmpstr (attempt->words.text, ==, "<b>{a} is 2 <i>");
  g_assert_true (ps_lesson_find_term (attempt->lesson, "halo", &title, &definition));
  g_assert_cmpstr (definition, ==, "My & own");
  g_assert_true (ps_lesson_find_term (attempt->lesson, "tile", &title, &definition));
  g_assert_cmpstr (title, ==, "Tile");
}

static void
test_every_picture_is_drawn (void)
{
  g_auto (GStrv) names = g_strsplit (
      "heatmap compute received sent memory outputs balance partition values errors breakdown "
      "compare faster timeline capacity gap candidates landscape lowering workers tile-memory "
      "stepper rule-flatten flow-lanes",
      " ", -1);
  const PsChartTheme theme = ps_chart_theme_default ();

  for (char **name = names; *name != NULL; name++)
    {
      g_autofree char *text = g_strdup_printf (
          STEP ("set='select=1,1' recipe='pool 1x2 stride 1x2; pool 2x1 stride 2x1' picture='%s'",
                ""),
          *name);
      g_autoptr (GError) error = NULL;
      g_autoptr (PsPlayedStep) played = play (text, &error);
      cairo_surface_t *surface = cairo_recording_surface_create (CAIRO_CONTENT_COLOR_ALPHA, NULL);
      cairo_t *cr = cairo_create (surface);
      PsRect ink;

      g_assert_no_error (error);
      ps_chart_allocate (played->picture, &theme, 800, 500);
      ps_chart_draw (played->picture, cr);
      ps_chart_draw_overlay (played->picture, cr, &played->attempt->start.scene.selection, 0);
      cairo_recording_surface_ink_extents (surface, &ink.x, &ink.y, &ink.width, &ink.height);
      g_assert_cmpfloat (ink.width, >, 100);
      cairo_destroy (cr);
      cairo_surface_destroy (surface);
    }
}

static void
test_pair_finds_items_in_both_halves (void)
{
  g_autoptr (PsPlayedStep) played = play (STEP ("picture='values'", ""), NULL);
  const PsChartTheme theme = ps_chart_theme_default ();
  PsChart *chart = played->picture;
  const PsChartItem last = ps_chart_move (chart, 0, PS_CHART_LAST);
  PsRect rect;

  ps_chart_allocate (chart, &theme, 800, 500);
  g_assert_cmpint (ps_chart_get_target (chart, 0).tensor, ==, PS_TENSOR_INPUT);
  g_assert_cmpint (ps_chart_get_target (chart, last).tensor, ==, PS_TENSOR_OUTPUT);
  g_assert_true (ps_chart_get_item_rect (chart, last, &rect));
  g_assert_cmpfloat (rect.x, >, 400);
  g_assert_cmpuint (ps_chart_pick (chart, rect.x + 2, rect.y + 2), ==, last);
}

static PsLessonMark *
mark_recipe (const PsLessonAttempt *attempt, PsProblem problem, PsPhase phase, const char *recipe)
{
  g_assert_true (ps_recipe_parse (recipe, problem.n_dims, &problem.recipe, NULL, NULL));

  g_autoptr (PsTiming) timing = ps_timing_new_for_problem (&problem, phase, NULL, NULL);

  g_assert_nonnull (timing);

  return ps_lesson_mark_new (attempt, &(PsScene){ timing, NULL, ps_selection_none (PS_PASS_FWD) });
}

static void
assert_mark (const PsLessonAttempt *attempt, const char *recipe, PsAnswer answer,
             const char *finding)
{
  g_autoptr (PsLessonMark) mark =
      mark_recipe (attempt, attempt->start.problem, attempt->start.phase, recipe);

  g_test_message ("%s: %s", recipe, mark->finding);
  g_assert_cmpint (mark->answer, ==, answer);
  g_assert_nonnull (strstr (mark->finding, finding));
}

static void
test_recipe_is_marked_by_proof_and_timing (void)
{
  g_autoptr (PsLessonAttempt) inference = attempt_new (EXERCISE ("inference"));
  g_autoptr (PsLessonAttempt) training = attempt_new (EXERCISE ("training"));

  assert_mark (inference, "", PS_ANSWER_UNTRIED, "1.00×");
  assert_mark (inference, SEPARATE, PS_ANSWER_RIGHT, "Proved right");
  assert_mark (inference, "pool 13x1 pad 6x0; pool 1x13 pad 0x6", PS_ANSWER_RIGHT, "Proved right");
  assert_mark (inference, "pool 13x13 pad 6", PS_ANSWER_WRONG, "1.00×");
  assert_mark (inference, "pool 1x11 pad 0x5; pool 13x1 pad 6x0", PS_ANSWER_FLAWED, "is missing");
  assert_mark (inference, CASCADE, PS_ANSWER_RIGHT, "Proved right");
  assert_mark (training, CASCADE, PS_ANSWER_FLAWED, "gradient");
}

static void
test_another_layer_solves_nothing (void)
{
  g_autoptr (PsLessonAttempt) attempt = attempt_new (EXERCISE ("training"));
  PsProblem wider = attempt->start.problem;

  wider.channels *= 2;

  g_autoptr (PsLessonMark) other = mark_recipe (attempt, wider, PS_PHASE_ALL, SEPARATE);
  g_autoptr (PsLessonMark) forward =
      mark_recipe (attempt, attempt->start.problem, PS_PHASE_FWD, CASCADE);

  g_assert_cmpint (other->answer, ==, PS_ANSWER_STRAYED);
  g_assert_cmpint (forward->answer, ==, PS_ANSWER_STRAYED);
}

static void
test_narrower_type_does_not_count (void)
{
  g_autoptr (PsLessonAttempt) attempt = attempt_new (
      STEP ("set='dType=float'", "<write goal='gain above 0' recipe='pool 2x2 stride 2'/>"));

  assert_mark (attempt, "cast half; pool 2x2 stride 2; cast float", PS_ANSWER_INELIGIBLE,
               "narrower");
}

static void
test_share_is_answered_as_it_is_shown (void)
{
  g_autoptr (PsLessonAttempt) attempt = attempt_new (
      STEP ("set='kernelShape=3 stride=1'", "<predict figure='remote-share'>Q</predict>"));

  g_assert_cmpfloat (attempt->truth, >, 0.1);
  g_assert_cmpfloat (attempt->truth, <, 0.95);
  g_assert_cmpint (ps_lesson_attempt_judge_number (attempt, attempt->words.answer), ==,
                   PS_ANSWER_RIGHT);
  g_assert_cmpint (ps_lesson_attempt_judge_number (attempt, "1 %"), ==, PS_ANSWER_TOO_LOW);
  g_assert_cmpint (ps_lesson_attempt_judge_number (attempt, "99"), ==, PS_ANSWER_TOO_HIGH);
}

static void
record (GVariant **progress, const PsLesson *lesson, guint step, PsOutcome outcome)
{
  g_autoptr (GVariant) before = *progress;

  *progress = g_variant_ref_sink (ps_progress_record (before, lesson, step, outcome, "42"));
}

static void
test_progress_tells_solved_from_shown (void)
{
#define TASK "<step>" WORDS "<predict figure='stride'>Q</predict></step>"
  g_autoptr (PsLesson) lesson =
      read_lesson (HEAD TASK TASK TASK "<step>" WORDS "</step></lesson>", NULL);
  g_autoptr (GVariant) progress = g_variant_ref_sink (g_variant_new (PS_PROGRESS_TYPE, NULL));
  g_autoptr (GPtrArray) lessons = g_ptr_array_new ();
  g_autoptr (GDateTime) date = g_date_time_new_utc (2000, 1, 2, 3, 4, 0);

  record (&progress, lesson, 0, PS_OUTCOME_OPEN);
  record (&progress, lesson, 0, PS_OUTCOME_SOLVED);
  record (&progress, lesson, 0, PS_OUTCOME_SHOWN);
  record (&progress, lesson, 1, PS_OUTCOME_SHOWN);
  record (&progress, lesson, 1, PS_OUTCOME_SOLVED);
  g_ptr_array_add (lessons, lesson);

  g_autofree char *text = ps_progress_to_text (progress, lessons, "reader", date);

  g_test_message ("%s", text);
  g_assert_nonnull (strstr (text, "Mine: 1 of 3 solved, 1 shown"));
  g_assert_true (g_regex_match_simple ("1 +A +Solved +1 +42\n +2 +A +Shown +0\n +3 +A +Not solved",
                                       text, 0, 0));
}

static void
test_folder_is_listed_by_number (void)
{
  g_autofree char *folder = ps_lessons_dup_folder ();
  g_autofree char *parent = g_path_get_dirname (folder);
  g_autoptr (GPtrArray) made = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;

  g_mkdir_with_parents (folder, 0700);
  for (const char *const *name = (const char *[]){ "10-b.lesson", "9-a.LESSON", "c.txt", NULL };
       *name != NULL; name++)
    {
      g_autofree char *path = g_build_filename (folder, *name, NULL);

      g_assert_true (g_file_set_contents (path, STEP ("", ""), -1, NULL));
      g_ptr_array_add (made, g_steal_pointer (&path));
    }

  g_auto (GStrv) paths = ps_lessons_list_paths ();
  g_autoptr (PsLesson) own = ps_lessons_find ("9-a", NULL, NULL);
  g_autoptr (PsLesson) first = ps_lessons_find ("1", NULL, NULL);

  g_assert_cmpuint (g_strv_length (paths), ==, 2);
  g_assert_cmpstr (own->path, ==, paths[0]);
  g_assert_null (first->path);
  g_assert_null (ps_lessons_find ("c", NULL, &error));
  g_assert_error (error, PS_ERROR, PS_ERROR_VALUE);

  for (guint i = 0; i < made->len; i++)
    g_remove (made->pdata[i]);
  g_rmdir (folder);
  g_rmdir (parent);
}

int
main (int argc, char **argv)
{
  g_autofree char *data_home = g_dir_make_tmp ("poolscope-lessons-XXXXXX", NULL);

  g_setenv ("XDG_DATA_HOME", data_home, TRUE);
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/lesson-files/mistake-gets-its-line-and-cause",
                   test_mistake_gets_its_line_and_cause);
  g_test_add_func ("/lesson-files/text-is-plain", test_text_is_plain);
  g_test_add_func ("/lesson-files/every-picture-is-drawn", test_every_picture_is_drawn);
  g_test_add_func ("/lesson-files/pair-finds-items-in-both-halves",
                   test_pair_finds_items_in_both_halves);
  g_test_add_func ("/lesson-files/recipe-is-marked-by-proof-and-timing",
                   test_recipe_is_marked_by_proof_and_timing);
  g_test_add_func ("/lesson-files/another-layer-solves-nothing", test_another_layer_solves_nothing);
  g_test_add_func ("/lesson-files/narrower-type-does-not-count", test_narrower_type_does_not_count);
  g_test_add_func ("/lesson-files/share-is-answered-as-it-is-shown",
                   test_share_is_answered_as_it_is_shown);
  g_test_add_func ("/lesson-files/progress-tells-solved-from-shown",
                   test_progress_tells_solved_from_shown);
  g_test_add_func ("/lesson-files/folder-is-listed-by-number", test_folder_is_listed_by_number);

  const int status = g_test_run ();

  g_rmdir (data_home);

  return status;
}
