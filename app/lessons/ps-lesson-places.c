#include "config.h"

#include "app/lessons/ps-lesson-places.h"

#include "engine/problem/ps-problem-keys.h"
#include "engine/ps-text.h"
#include "sim/flow/ps-flow.h"

#include <glib/gi18n-lib.h>

#define MAX_LISTED_NAMES 24

static const char *const picture_names[] = {
  [PS_METRIC_CYCLES] = "heatmap",
  [PS_METRIC_COMPUTE] = "compute",
  [PS_METRIC_RECEIVED_BYTES] = "received",
  [PS_METRIC_SENT_BYTES] = "sent",
  [PS_METRIC_MEMORY] = "memory",
  [PS_METRIC_OUTPUTS] = "outputs",
  [PS_METRIC_BALANCE] = "balance",
  [PS_PICTURE_PARTITION] = "partition",
  [PS_PICTURE_VALUES] = "values",
  [PS_PICTURE_ERRORS] = "errors",
  [PS_PICTURE_BREAKDOWN] = "breakdown",
  [PS_PICTURE_COMPARE] = "compare",
  [PS_PICTURE_FASTER] = "faster",
  [PS_PICTURE_TIMELINE] = "timeline",
  [PS_PICTURE_CAPACITY] = "capacity",
  [PS_PICTURE_GAP] = "gap",
  [PS_PICTURE_CANDIDATES] = "candidates",
  [PS_PICTURE_LANDSCAPE] = "landscape",
  [PS_PICTURE_LOWERING] = "lowering",
  [PS_PICTURE_WORKERS] = "workers",
  [PS_PICTURE_TILE_MEMORY] = "tile-memory",
  [PS_PICTURE_STEPPER] = "stepper",
  [PS_PICTURE_RULE] = "rule-RULE",
  [PS_PICTURE_FLOW] = "flow-SCENE",
  NULL,
};

const PsLessonView ps_lesson_views[] = {
  { "lowering", "lowering" },
  { "program", "timeline" },
  { "flow", "flow-rest" },
  { "tiles", "partition" },
  { "cycles", "breakdown" },
  { "search", "candidates" },
  { "verify", "values" },
  { "faster", "faster" },
  { "compare", "compare" },
  { "sweep", "breakdown" },
  { NULL },
};

const PsLessonPoint ps_lesson_points[] = {
  { "lowering-rules" },
  { "lowering-chart" },
  { "lowering-conditions" },
  { "lowering-steps" },
  { "program-whole" },
  { "program-tile" },
  { "program-codelets" },
  { "flow-chart" },
  { "flow-scenes" },
  { "flow-play" },
  { "flow-step" },
  { "tiles-heatmap", "heatmap" },
  { "tiles-tensor", "partition" },
  { "tiles-metric", "heatmap" },
  { "tiles-slowest", "heatmap" },
  { "tiles-fullest", "memory" },
  { "tiles-slice" },
  { "cycles-breakdown", "breakdown" },
  { "cycles-gap", "gap" },
  { "cycles-timeline", "timeline" },
  { "search-choice" },
  { "search-four-thirds" },
  { "search-ties" },
  { "search-candidates" },
  { "search-landscape", "landscape" },
  { "search-why-not" },
  { "search-pin" },
  { "search-trials" },
  { "verify-verdict" },
  { "verify-values" },
  { "verify-errors", "errors" },
  { "verify-data" },
  { "verify-tensor" },
  { "faster-conclusion" },
  { "faster-chart" },
  { "faster-candidates" },
  { "faster-patches" },
  { "faster-recipe", "compare" },
  { "compare-keep" },
  { "compare-summary" },
  { "compare-maps" },
  { "compare-figures" },
  { "compare-changes" },
  { "sweep-first" },
  { "sweep-chart" },
  { "sweep-changes" },
  { "inspector-element" },
  { "inspector-why" },
  { "inspector-slice" },
  { "inspector-sources", "received" },
  { "inspector-memory", "tile-memory" },
  { "inspector-workers", "workers" },
  { "inspector-worklist", "workers" },
  { "inspector-stepper", "stepper" },
  { "recipe" },
  { "pins" },
  { "inference" },
  { "output-shape" },
  { "summary" },
  { "simulated-cycles" },
  { "values" },
  { "offer" },
  { "diagnostics" },
  { "pass" },
  { "stage" },
  { NULL },
};

/* Smaller parts of the window, which release 1 let a lesson point at too. */
static const char *const minor_points[] = { "candidates",
                                            "compare-difference",
                                            "compare-metric",
                                            "cycles-caveat",
                                            "cycles-gap-sum",
                                            "editor",
                                            "export",
                                            "inspector",
                                            "inspector-fields",
                                            "inspector-pages",
                                            "inspector-step",
                                            "inspector-tile",
                                            "inspector-view",
                                            "landscape",
                                            "layout",
                                            "lowering-purpose",
                                            "model",
                                            "open",
                                            "options",
                                            "presets",
                                            "search-compare",
                                            "search-cost",
                                            "search-pages",
                                            "search-simulate",
                                            "search-trials-verdict",
                                            "search-unpin",
                                            "search-verdict",
                                            "status",
                                            "stepper",
                                            "stepper-action",
                                            "stepper-chart",
                                            "stepper-controls",
                                            "stepper-play",
                                            "stepper-run",
                                            "stepper-step",
                                            "stepper-value",
                                            "sweep-error",
                                            "sweep-fullest",
                                            "sweep-overflow",
                                            "sweep-quantity",
                                            "sweep-second",
                                            "target",
                                            "tile",
                                            "trials",
                                            "verify-data-error",
                                            "verify-data-kind",
                                            "verify-element",
                                            "verify-find",
                                            "verify-start",
                                            "views",
                                            "worklists",
                                            "baseline",
                                            NULL };

gboolean
ps_lesson_check_name (const char *what, const char *name, const char *const *known, GError **error)
{
  if (g_strv_contains (known, name))
    return TRUE;

  g_autofree char *shown = ps_text_excerpt (name);
  g_autofree char *all = g_strjoinv (", ", (char **) known);
  const char *nearest = ps_text_suggest (name, known);

  if (nearest != NULL)
    ps_set_error (error, PS_ERROR_VALUE, N_ ("%s cannot be “%s”. Did you mean “%s”?"), what, shown,
                  nearest);
  else if (g_strv_length ((char **) known) <= MAX_LISTED_NAMES)
    ps_set_error (error, PS_ERROR_VALUE, N_ ("%s cannot be “%s”. Use one of these: %s."), what,
                  shown, all);
  else
    ps_set_error (error, PS_ERROR_VALUE,
                  N_ ("%s cannot be “%s”. The manual’s page on lessons lists the names."), what,
                  shown);

  return FALSE;
}

static gboolean
check_among (const char *what, const char *name, GStrvBuilder *names, GError **error)
{
  g_auto (GStrv) known = g_strv_builder_end (names);

  return *name == '\0' || ps_lesson_check_name (what, name, (const char *const *) known, error);
}

gboolean
ps_lesson_check_view (const char *name, GError **error)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (const PsLessonView *view = ps_lesson_views; view->id != NULL; view++)
    g_strv_builder_add (names, view->id);

  return check_among ("view", name, names, error);
}

gboolean
ps_lesson_check_point (const char *name, GError **error)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  PsField field;

  if (g_strv_contains (minor_points, name) || ps_lesson_check_row (name, NULL))
    return TRUE;

  /* One dimension of a shape, as in stride[0]. */
  if (ps_field_parse (name, &field, NULL))
    {
      g_autofree char *exact = ps_field_to_string (field);

      g_strv_builder_add (names, exact);
    }
  for (PsKey key = 0; key < PS_N_KEYS; key++)
    g_strv_builder_add (names, ps_key_get_info (key).name);
  for (const PsLessonPoint *point = ps_lesson_points; point->name != NULL; point++)
    g_strv_builder_add (names, point->name);
  for (const PsLessonView *view = ps_lesson_views; view->id != NULL; view++)
    {
      g_autofree char *whole = g_strconcat (view->id, "-view", NULL);

      g_strv_builder_add (names, whole);
    }

  return check_among ("point", name, names, error);
}

static void
add_rules (GStrvBuilder *names)
{
  for (PsRule rule = 0; rule < PS_N_RULES; rule++)
    {
      g_autofree char *name = g_strconcat ("rule-", ps_rule_to_string (rule), NULL);

      g_strv_builder_add (names, name);
    }
}

gboolean
ps_lesson_check_row (const char *name, GError **error)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  g_strv_builder_add_many (names, "rule-overview", "rule-program", NULL);
  add_rules (names);

  return check_among ("row", name, names, error);
}

gboolean
ps_lesson_check_scene (const char *name, GError **error)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  const char *hyphen = strchr (name, '-');
  const gboolean is_numbered =
      hyphen != NULL && g_ascii_string_to_unsigned (hyphen + 1, 10, 2, G_MAXUINT, NULL, NULL);
  g_autofree char *kind = is_numbered ? g_strndup (name, hyphen - name) : g_strdup (name);

  for (PsFlowKind other = 0; other < PS_N_FLOW_KINDS; other++)
    g_strv_builder_add (names, ps_flow_kind_to_string (other));

  return check_among ("scene", kind, names, error);
}

static gboolean
find_rule (const char *name, PsRule *rule)
{
  for (*rule = 0; g_str_has_prefix (name, "rule-") && *rule < PS_N_RULES; (*rule)++)
    if (g_str_equal (name + strlen ("rule-"), ps_rule_to_string (*rule)))
      return TRUE;

  return FALSE;
}

gboolean
ps_picture_name_parse (const char *name, PsPictureName *picture, GError **error)
{
  if (g_str_has_prefix (name, "flow-"))
    {
      *picture = (PsPictureName){ PS_PICTURE_FLOW, .scene = name + strlen ("flow-") };
      return ps_lesson_check_scene (picture->scene, error);
    }

  if (g_str_has_prefix (name, "rule-"))
    {
      g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

      add_rules (names);
      *picture = (PsPictureName){ PS_PICTURE_RULE };
      return check_among ("picture", name, names, error) && find_rule (name, &picture->rule);
    }

  for (guint kind = 0; kind < PS_PICTURE_RULE; kind++)
    if (g_str_equal (name, picture_names[kind]))
      *picture = (PsPictureName){ kind };

  return ps_lesson_check_name ("picture", name, picture_names, error);
}

char *
ps_lesson_step_suggest_picture (const PsLessonStep *step)
{
  PsRule rule;

  if (*step->scene != '\0')
    return g_strconcat ("flow-", step->scene, NULL);
  if (find_rule (step->row, &rule))
    return g_strdup (step->row);

  for (const PsLessonPoint *point = ps_lesson_points; point->name != NULL; point++)
    if (point->picture != NULL && g_str_equal (point->name, step->point))
      return g_strdup (point->picture);
  for (const PsLessonView *view = ps_lesson_views; view->id != NULL; view++)
    if (g_str_equal (view->id, step->view))
      return g_strdup (view->picture);

  return g_strdup (picture_names[PS_PICTURE_LOWERING]);
}
