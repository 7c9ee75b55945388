/* Problem files, read and written. */

#include "engine/formats/json/ps-json-reader.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/problem/ps-problem-keys.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-problems.h"

#define GOOD "\"inputFieldShape\":[8,8],\"numChannels\":4"

static PsProblem
parse (const char *text)
{
  g_autoptr (GError) error = NULL;
  PsProblem problem;

  ps_problem_from_json (text, strlen (text), 1, &problem, &error);
  g_assert_no_error (error);

  return problem;
}

/* The file is never to be edited: whatever a later version writes, this must still open. */
static void
test_version_1_file_opens (void)
{
  g_autofree char *path =
      g_test_build_filename (G_TEST_DIST, "data", "problem-version-1.json", NULL);
  g_autofree char *text = NULL;
  PsProblem expected = {
    .name = "Größe プール",
    .type = PS_POOL_AVG,
    .dtype = PS_DTYPE_FLOAT,
    .batch = 2,
    .channels = 24,
    .n_dims = 2,
    .axes = { { 9, 3, 2, 1, 1, 0 }, { 14, 2, 1, 2, -1, 1 } },
    .ceil_mode = TRUE,
    .count_include_pad = TRUE,
    .wants_indices = TRUE,
    .options = { FALSE, TRUE, TRUE, TRUE },
    .chans_per_group = { 8, 0 },
    .target = { PS_ARCH_IPU1, 2, 16, ps_constants_default () },
    .pins[PS_ROLE_FWD] = { TRUE, { 4, 3, 1, { 2, 2 } } },
  };

  expected.target.model.values[PS_CONSTANT_SYNC_CYCLES] = 77;
  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));

  PsProblem problem = parse (text);
  g_autoptr (PsPlan) plan = ps_test_plan (&problem, PS_PHASE_ALL);

  g_assert_true (ps_problem_equal (&problem, &expected));
  g_assert_true (ps_plan_find_stage (plan, PS_ROLE_FWD)->choice.pinned);
}

static void
test_saved_problems_come_back (void)
{
  for (guint i = 0; i < 200; i++)
    {
      PsProblem problem = ps_test_random_problem ();

      ps_problem_set_name (&problem, "\"a\\b\"\n\t\001\037\177 😀 é");
      problem.target.model.values[PS_CONSTANT_COPY_CYCLES_PER_BYTE] =
          g_test_rand_double_range (0.1, 1);

      g_autofree char *text = ps_problem_to_file_text (&problem);
      PsProblem back = parse (text);

      g_assert_true (ps_problem_equal (&back, &problem));
    }
}

#define RELEASE_1_MODEL(sync)                                                                      \
  "{" GOOD ",\"target\":{\"model\":{\"syncCycles\":" sync ",\"messageCycles\":1,"                  \
  "\"copyCyclesPerByte\":0.125,\"subwordCycles\":17,\"linkBytesPerCycle\":64,"                     \
  "\"reserveBytes\":16384}}}"

static void
test_constants_of_release_1_count_as_unset (void)
{
  const PsProblem plain = parse ("{" GOOD "}");
  const PsProblem listed = parse (RELEASE_1_MODEL ("700"));
  const PsProblem changed = parse (RELEASE_1_MODEL ("701"));
  const PsProblem alone = parse ("{" GOOD ",\"target\":{\"model\":{\"syncCycles\":700}}}");

  g_assert_true (ps_problem_equal (&listed, &plain));
  g_assert_cmpfloat (changed.target.model.values[PS_CONSTANT_SYNC_CYCLES], ==, 701);
  g_assert_cmpfloat (changed.target.model.values[PS_CONSTANT_SUBWORD_CYCLES], ==, 17);
  g_assert_cmpfloat (alone.target.model.values[PS_CONSTANT_SYNC_CYCLES], ==, 700);
}

static void
test_widest_groups_and_overrides_are_saved (void)
{
  const PsProblem problem = parse ("{" GOOD ",\"layout\":{\"fwdChansPerGroup\":\"widest\"},"
                                   "\"target\":{\"bytesPerTile\":1000,\"clockHz\":2.5e9}}");
  g_autofree char *saved = ps_problem_to_file_text (&problem);
  const PsProblem back = parse (saved);

  g_assert_cmpuint (back.chans_per_group[PS_PASS_FWD], ==, PS_GROUP_WIDEST);
  g_assert_cmpuint (ps_target_get_tile_bytes (&back.target), ==, 1000);
  g_assert_cmpuint (ps_target_get_clock_hz (&back.target), ==, 2500000000);
}

static void
test_automatic_group_is_saved_as_such (void)
{
  PsProblem problem = parse ("{\"inputFieldShape\":[8,8],\"numChannels\":32}");
  g_autofree char *saved = ps_problem_to_file_text (&problem);
  g_autoptr (JsonNode) node = ps_problem_to_json (&problem, PS_PROBLEM_JSON_RESULT);
  g_autofree char *result = json_to_string (node, FALSE);

  g_assert_null (strstr (saved, "ChansPerGroup"));
  ps_assert_contains (result, "\"fwdChansPerGroup\":16");
}

static void
test_files_as_people_save_them (void)
{
  static const char *const texts[] = {
    "\xef\xbb\xbf{" GOOD ",\"kernelShape\":[3,3],\"dType\":\"float\"}",
    "\r\n{\r\n\t" GOOD ",\r\n\"kernelShape\" : [ 3.0, 3E0 ],\r\n\"dType\":\"FLOAT\"\r\n}\r\n",
    "{" GOOD ",\"kernelShape\":3,\"dType\":\"Float\",\"stride\":null,\"options\":{}}",
    "{\"inputFieldShape\":8,\"numChannels\":4,\"kernelShape\":[3,3],\"dType\":\"float\"}",
    "{\"fwd\":{\"x\":[1,2]},\"problem\":{" GOOD ",\"kernelShape\":3,\"dType\":\"float\"}}",
  };
  PsProblem clean = parse ("{" GOOD ",\"kernelShape\":[3,3],\"dType\":\"float\"}");

  for (guint i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      PsProblem problem = parse (texts[i]);

      g_assert_true (ps_problem_equal (&problem, &clean));
    }

  PsProblem escaped = parse ("{" GOOD ",\"name\":\"\\u00e9\\ud83d\\ude00\\/\"}");

  g_assert_cmpstr (escaped.name, ==, "é😀/");
}

static void
test_slips_are_named (void)
{
  static const char *const cases[][2] = {
    { " \n", "empty" },
    { "{" GOOD ",\n}", "line 1: a trailing comma" },
    { "{\n\"inputFieldShape\":[8,8,\n]}", "line 2: a trailing comma" },
    { "{\r\n" GOOD "\r\n// note\r\n}", "line 3: a comment" },
    { "{/* note */" GOOD "}", "comment" },
    { "{'numChannels':4}", "quotes" },
    { "{" GOOD "\n\n", "line 1: the text is cut short" },
    { "{\"name\":\"abc", "cut short" },
    { "{" GOOD "\n\"stride\":1}", "line 1: a comma" },
    { "{\"inputFieldShape\":[8 8],\"numChannels\":4}", "a comma" },
    { "{" GOOD ",\n\n\"stride\" 1}", "line 3: a comma, a colon" },
    { "{" GOOD ",\"class_name\":1}", "Remove it" },
    { "{" GOOD "} {}", "more follows" },
    { "{" GOOD ",\"numChannels\":8}", "“numChannels” appears twice" },
    { "{" GOOD ",\"batchSize\":0x10}", "decimal" },
    { "{" GOOD ",\"batchSize\":010}", "decimal" },
    { "{" GOOD ",\"batchSize\":9223372036854775808}", "batchSize is 9223372036854775808" },
    { "{" GOOD ",\"batchSize\":1e999}", "batchSize is 1e999" },
    { "{" GOOD ",\"batchSize\":\"2\"}", "without quotes" },
    { "{" GOOD ",\"ceilMode\":True}", "“True”" },
    { "{" GOOD ",\"ceilMode\":1}", "true or false" },
    { "{" GOOD ",\"name\":\"C:\\x\"}", "backslash" },
    { "{" GOOD ",\"name\":\"\\ud83d\\u0041\"}", "backslash" },
    { "{" GOOD ",\"name\":\"\\u0000\"}", "backslash" },
    { "{" GOOD ",\n\"name\":\"\xe9\"}", "Line 2 is not UTF-8" },
    { "[{" GOOD "}]", "not an object" },
    { "{" GOOD ",\"tilesPerIPU\":4}", "Move it into “target”" },
    { "{" GOOD ",\"target\":{\"tiles\":4}}", "“tilesPerIPU”" },
    { "{" GOOD ",\"target\":\"ipu1\"}", "object" },
    { "{" GOOD ",\"layout\":{\"fwdChansPerGroup\":0}}", "fwdChansPerGroup" },
    { "{" GOOD ",\"stride\":[]}", "stride" },
    { "{" GOOD ",\"stride\":[[1],1]}", "stride" },
    { "{" GOOD ",\"format\":\"other\"}", "not a problem file" },
    { "{" GOOD ",\"version\":3,\"newKey\":1}", "version is 3" },
    { "{" GOOD ",\"pin\":{\"fwb\":{}}}", "“fwd”" },
    { "{" GOOD ",\"pin\":{\"bwd\":{}}}", "pin.bwd: chansPerGroup is missing" },
    { "{" GOOD ",\"pin\":{\"fwd\":{\"chansPerGroup\":4,\"field\":[1]}}}", "1 split" },
    { "{" GOOD ",\"pin\":{\"fwd\":{\"chansPerGroup\":4,\"kernel\":[1,2]}}}", "never splits" },
    { "{\"numChannels\":4}", "inputFieldShape is missing" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      GError *error = NULL;
      PsProblem problem;

      g_assert_false (
          ps_problem_from_json (cases[i][0], strlen (cases[i][0]), 1, &problem, &error));
      ps_assert_refused (&error, cases[i][1]);
    }
}

static void
test_every_prefix_is_refused (void)
{
  PsProblem problem = ps_test_random_problem ();
  g_autofree char *text = g_strchomp (ps_problem_to_file_text (&problem));

  for (gsize length = 1; length < strlen (text); length++)
    {
      g_autofree char *unterminated = g_memdup2 (text, length);
      GError *error = NULL;

      g_assert_false (ps_problem_from_json (unterminated, length, 1, &problem, &error));
      ps_assert_refused (&error, "JSON");
    }
}

static void
test_limits (void)
{
  g_autofree char *deep = g_strnfill (200000, '[');
  g_autofree char *name = g_strnfill (PS_MAX_JSON_READ_BYTES, 'a');
  g_autofree char *large = g_strconcat ("{" GOOD ",\"name\":\"", name, "\"}", NULL);
  g_autofree char *report = g_strconcat ("{\"x\":\"", name, "\",\"problem\":{" GOOD "}}", NULL);
  GError *error = NULL;

  g_assert_null (ps_json_parse (deep, strlen (deep), &error));
  ps_assert_refused (&error, "nested");
  g_assert_null (ps_json_parse (large, strlen (large), &error));
  ps_assert_refused (&error, "limit");
  g_assert_cmpuint (parse (report).channels, ==, 4);
}

static void
test_partition_needs_no_braces (void)
{
  const PsPartition expected = { 16, 1, 1, { 19, 2 }, TRUE };
  PsPartition partition;

  g_assert_true (ps_partition_from_json (
      "\"chansPerGroup\":16,\"field\":[19,2],\"useGroupedWidth\":true", 2, &partition, NULL));
  g_assert_true (ps_partition_equal (&partition, &expected, 2));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/problem-json/version-1-file-opens", test_version_1_file_opens);
  g_test_add_func ("/problem-json/saved-problems-come-back", test_saved_problems_come_back);
  g_test_add_func ("/problem-json/automatic-group-is-saved-as-such",
                   test_automatic_group_is_saved_as_such);
  g_test_add_func ("/problem-json/release-1-constants", test_constants_of_release_1_count_as_unset);
  g_test_add_func ("/problem-json/widest-and-overrides",
                   test_widest_groups_and_overrides_are_saved);
  g_test_add_func ("/problem-json/files-as-people-save-them", test_files_as_people_save_them);
  g_test_add_func ("/problem-json/slips-are-named", test_slips_are_named);
  g_test_add_func ("/problem-json/every-prefix-is-refused", test_every_prefix_is_refused);
  g_test_add_func ("/problem-json/limits", test_limits);
  g_test_add_func ("/problem-json/partition-needs-no-braces", test_partition_needs_no_braces);

  return g_test_run ();
}
