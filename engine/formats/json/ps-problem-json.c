/* Problems to and from JSON. Both directions walk the table of keys. */

#include "config.h"

#include "engine/formats/json/ps-problem-json.h"

#include "engine/formats/json/ps-json-readable.h"
#include "engine/formats/json/ps-json-reader.h"
#include "engine/problem/ps-problem-keys.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>

#define FORMAT "poolscope-problem"
#define NEWEST_VERSION 2

typedef struct
{
  const char *path; /* as in PsKeyInfo */
  const char *name;
  guint parent;
  const char *others[8]; /* its members that are not in the table of keys */
} Section;

static const Section sections[] = {
  { "", "", 0, { "format", "version", "options", "layout", "target", "pin", "recipe" } },
  { "options", "options", 0 },
  { "layout", "layout", 0 },
  { "target", "target", 0, { "model" } },
  { "target.model", "model", 3 },
};
#define N_SECTIONS G_N_ELEMENTS (sections)

static guint
section_of (PsKey key)
{
  const char *path = ps_key_get_info (key).section;
  guint section = 0;

  while (!g_str_equal (sections[section].path, path))
    section++;

  return section;
}

static gboolean
check_format (JsonObject *root, GError **error)
{
  JsonNode *format_node = ps_json_get_member (root, "format");
  const char *format =
      format_node != NULL ? ps_json_read_string (format_node, "format", error) : FORMAT;

  if (format == NULL)
    return FALSE;

  if (!g_str_equal (format, FORMAT))
    {
      g_autofree char *excerpt = ps_text_excerpt (format);

      ps_set_error (error, PS_ERROR_PARSE,
                    N_ ("format is “%s”, so this is not a problem file. One of those has “%s”."),
                    excerpt, FORMAT);
      return FALSE;
    }

  return ps_problem_json_check_version (root, error);
}

gboolean
ps_problem_json_check_version (JsonObject *root, GError **error)
{
  JsonNode *version_node = ps_json_get_member (root, "version");
  gint64 version = 1;

  if (version_node != NULL
      && !ps_json_read_int (version_node, "version", 1, G_MAXINT32, &version, error))
    return FALSE;

  if (version > NEWEST_VERSION)
    {
      ps_set_error (
          error, PS_ERROR_UNSUPPORTED,
          N_ ("version is %d, but this Poolscope reads only up to version %d. Open it with "
              "a newer one."),
          (int) version, NEWEST_VERSION);
      return FALSE;
    }

  return TRUE;
}

/* A real key in the wrong object gets a message of its own. */
static gboolean
check_section_keys (JsonObject *object, guint section, GError **error)
{
  const char *known[PS_N_KEYS + G_N_ELEMENTS (sections[0].others)] = { NULL };
  guint n_known = 0;

  for (PsKey key = 0; key < PS_N_KEYS; key++)
    {
      PsKeyInfo info = ps_key_get_info (key);

      if (g_str_equal (info.section, sections[section].path))
        {
          known[n_known++] = info.name;
        }
      else if (json_object_has_member (object, info.name))
        {
          if (*info.section == '\0')
            ps_set_error (error, PS_ERROR_VALUE,
                          N_ ("The key “%s” is misplaced. Move it to the top level."), info.name);
          else
            ps_set_error (error, PS_ERROR_VALUE,
                          N_ ("The key “%s” is misplaced. Move it into “%s”."), info.name,
                          info.section);
          return FALSE;
        }
    }

  g_autoptr (GList) members = json_object_get_members (object);

  for (const GList *member = members; member != NULL; member = member->next)
    if (!ps_key_check_not_fixed (member->data, error))
      return FALSE;

  for (const char *const *other = sections[section].others; *other != NULL; other++)
    known[n_known++] = *other;

  return ps_json_check_keys (object, known, error);
}

static gboolean
find_sections (JsonObject **objects, GError **error)
{
  for (guint s = 1; s < N_SECTIONS; s++)
    {
      JsonNode *node = ps_json_get_member (objects[sections[s].parent], sections[s].name);

      objects[s] = node != NULL ? ps_json_read_object (node, sections[s].path, error) : NULL;
      if (node != NULL && objects[s] == NULL)
        return FALSE;
    }

  for (guint s = 0; s < N_SECTIONS; s++)
    if (objects[s] != NULL && !check_section_keys (objects[s], s, error))
      return FALSE;

  return TRUE;
}

GArray *
ps_key_info_read_json (const PsKeyInfo *info, JsonNode *node, gboolean *is_list, GError **error)
{
  const gboolean is_string = json_node_get_value_type (node) == G_TYPE_STRING;

  *is_list = info->kind == PS_KEY_KIND_SHAPE && JSON_NODE_HOLDS_ARRAY (node);
  if (info->kind == PS_KEY_KIND_CHOICE
      || (is_string && (info->kind == PS_KEY_KIND_GROUP || info->kind == PS_KEY_KIND_SHAPE)))
    {
      const char *text = ps_json_read_string (node, info->name, error);

      return text != NULL ? ps_key_info_parse (info, PS_ALL_DIMS, text, is_list, error) : NULL;
    }

  JsonArray *list = *is_list ? json_node_get_array (node) : NULL;
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (double));

  for (guint i = 0; i < (list != NULL ? json_array_get_length (list) : 1); i++)
    {
      JsonNode *item = list != NULL ? json_array_get_element (list, i) : node;
      gboolean on = FALSE;
      double number = 0;

      if (info->kind == PS_KEY_KIND_BOOLEAN
              ? !ps_json_read_boolean (item, info->name, &on, error)
              : !ps_json_read_number (item, info->name, &number, error))
        return NULL;

      /* As numbers, 0 and -1 would mean "auto" and "widest"; as text they are refused. */
      if (info->kind == PS_KEY_KIND_GROUP && (number == 0 || number == -1))
        return ps_key_info_parse (info, PS_ALL_DIMS, number == 0 ? "0" : "-1", is_list, error);

      number += on;
      g_array_append_val (values, number);
    }

  return g_steal_pointer (&values);
}

static gboolean
read_key (JsonNode *node, PsKey key, PsProblem *problem, GError **error)
{
  const PsKeyInfo info = ps_key_get_info (key);
  const PsField field = { key, PS_ALL_DIMS };
  gboolean is_list = FALSE;

  if (info.kind == PS_KEY_KIND_TEXT)
    {
      const char *text = ps_json_read_string (node, info.name, error);

      return text != NULL && ps_problem_set_text (problem, field, text, error);
    }

  g_autoptr (GArray) values = ps_key_info_read_json (&info, node, &is_list, error);

  if (values == NULL)
    return FALSE;

  return is_list ? ps_problem_set_list (problem, key, (gpointer) values->data, values->len, error)
                 : ps_problem_set_number (problem, field, g_array_index (values, double, 0), error);
}

/* The first list gives the number of dimensions, even if the field is a single number. */
static guint
count_dims (JsonObject *root)
{
  for (PsKey key = 0; key < PS_KEY_MODEL; key++)
    {
      PsKeyInfo info = ps_key_get_info (key);
      JsonNode *node = info.kind == PS_KEY_KIND_SHAPE ? ps_json_get_member (root, info.name) : NULL;

      if (node != NULL && JSON_NODE_HOLDS_ARRAY (node))
        return CLAMP (json_array_get_length (json_node_get_array (node)), 1, PS_MAX_DIMS);
      if (node != NULL && json_node_get_value_type (node) == G_TYPE_STRING
          && ps_shape_text_count_dims (json_node_get_string (node)) > 0)
        return MIN (ps_shape_text_count_dims (json_node_get_string (node)), PS_MAX_DIMS);
    }

  return 1;
}

/* Whether `listed` has release 1's constants and no others, each at that release's default. */
static gboolean
lists_release_1_defaults (JsonObject *listed, const PsConstants *model)
{
  for (PsConstant constant = 0; constant < PS_N_CONSTANTS; constant++)
    {
      const PsConstantInfo *info = ps_constant_get_info (constant);
      const gboolean is_listed = ps_json_get_member (listed, info->key) != NULL;

      if (is_listed != (info->release_1_value != 0)
          || (is_listed && model->values[constant] != info->release_1_value))
        return FALSE;
    }

  return TRUE;
}

gboolean
ps_problem_from_json (const char *text, gsize length, gsize first_line, PsProblem *problem,
                      GError **error)
{
  g_autoptr (JsonObject) root = ps_json_parse_member (text, length, "problem", first_line, error);
  JsonObject *objects[N_SECTIONS] = { root };

  if (root == NULL || !check_format (root, error) || !find_sections (objects, error))
    return FALSE;

  *problem = ps_problem_default ();
  if (ps_json_get_member (root, ps_key_get_info (PS_KEY_FIELD).name) == NULL)
    return ps_problem_validate (problem, error);

  ps_problem_set_n_dims (problem, count_dims (root));
  for (PsKey key = 0; key < PS_N_KEYS; key++)
    {
      JsonNode *node = ps_json_get_member (objects[section_of (key)], ps_key_get_info (key).name);

      if (node != NULL && !read_key (node, key, problem, error))
        return FALSE;
    }

  if (lists_release_1_defaults (objects[section_of (PS_KEY_MODEL)], &problem->target.model))
    problem->target.model = ps_constants_default ();

  JsonNode *pin = ps_json_get_member (root, "pin");
  JsonNode *recipe = ps_json_get_member (root, "recipe");

  return (pin == NULL || ps_pins_from_node (pin, problem->n_dims, problem->pins, error))
         && (recipe == NULL
             || ps_recipe_from_node (recipe, problem->n_dims, &problem->recipe, error));
}

guint
ps_problem_get_version (const PsProblem *problem)
{
  gboolean is_new = problem->recipe.n_steps > 0 || problem->target.tile_bytes != 0
                    || problem->target.clock_hz != 0;

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    is_new |= problem->chans_per_group[pass] == PS_GROUP_WIDEST;
  for (PsConstant constant = 0; constant < PS_N_CONSTANTS; constant++)
    is_new |= ps_constant_get_info (constant)->release_1_value == 0
              && !ps_problem_is_default (problem, PS_KEY_MODEL + constant);

  return is_new ? 2 : 1;
}

static gboolean
is_written (const PsProblem *problem, PsKey key, PsProblemJsonForm form)
{
  if (key == PS_KEY_NAME)
    return problem->name[0] != '\0';

  /* Only what PopLibs lacks is left out at its default. A saved file then follows the defaults of
   * our models as they improve. */
  if (form == PS_PROBLEM_JSON_SAVED)
    return (ps_key_get_info (key).flag != NULL && ps_key_get_info (key).kind != PS_KEY_KIND_GROUP)
           || key == PS_KEY_ARCH || !ps_problem_is_default (problem, key);

  return key != PS_KEY_WANTS_INDICES || problem->wants_indices;
}

void
ps_key_info_write_json (const PsKeyInfo *info, const double *values, guint n_dims, JsonObject *root)
{
  JsonObject *object = ps_json_ensure_object (root, info->section);
  JsonArray *list = NULL;

  switch (info->kind)
    {
    case PS_KEY_KIND_CHOICE:
      json_object_set_string_member (object, info->name,
                                     ps_key_get_choice (info->key, (guint) values[0]));
      break;
    case PS_KEY_KIND_BOOLEAN:
      json_object_set_boolean_member (object, info->name, values[0] != 0);
      break;
    case PS_KEY_KIND_SHAPE:
      list = json_array_new ();
      for (guint d = 0; d < n_dims; d++)
        json_array_add_int_element (list, (gint64) values[d]);
      json_object_set_array_member (object, info->name, list);
      break;
    case PS_KEY_KIND_REAL:
      json_object_set_double_member (object, info->name, values[0]);
      break;
    default:
      json_object_set_int_member (object, info->name, (gint64) values[0]);
    }
}

static void
write_key (JsonObject *root, const PsProblem *problem, PsKey key, PsProblemJsonForm form)
{
  const PsKeyInfo info = ps_key_get_info (key);
  double values[PS_MAX_DIMS];

  /* A saved group is a number unless it is "widest". */
  if (info.kind == PS_KEY_KIND_TEXT
      || (info.kind == PS_KEY_KIND_GROUP && form == PS_PROBLEM_JSON_SAVED
          && problem->chans_per_group[key - PS_KEY_FWD_CHANS_PER_GROUP] == PS_GROUP_WIDEST))
    {
      g_autofree char *text = ps_problem_get_text (problem, (PsField){ key });

      json_object_set_string_member (ps_json_ensure_object (root, info.section), info.name, text);
      return;
    }

  for (int d = 0; d < PS_MAX_DIMS; d++)
    values[d] = ps_problem_get_number (problem, (PsField){ key, d });
  if (info.kind == PS_KEY_KIND_GROUP)
    values[0] = (double) ps_problem_chans_per_group (problem, key - PS_KEY_FWD_CHANS_PER_GROUP);

  ps_key_info_write_json (&info, values, problem->n_dims, root);
}

JsonNode *
ps_problem_to_json (const PsProblem *problem, PsProblemJsonForm form)
{
  g_autoptr (JsonObject) root = json_object_new ();

  if (form == PS_PROBLEM_JSON_SAVED)
    {
      json_object_set_string_member (root, "format", FORMAT);
      json_object_set_int_member (root, "version", ps_problem_get_version (problem));
    }

  for (PsKey key = 0; key < PS_N_KEYS; key++)
    if (is_written (problem, key, form))
      write_key (root, problem, key, form);

  ps_pins_write_json (problem->pins, problem->n_dims, root);
  if (problem->recipe.n_steps > 0)
    json_object_set_member (root, "recipe", ps_recipe_to_json (&problem->recipe));

  return json_node_init_object (json_node_alloc (), root);
}

char *
ps_problem_to_file_text (const PsProblem *problem)
{
  g_autoptr (JsonNode) node = ps_problem_to_json (problem, PS_PROBLEM_JSON_SAVED);
  g_autofree char *text = ps_json_to_readable (node);

  return g_strconcat (text, "\n", NULL);
}
