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
#define VERSION 1

typedef struct
{
  const char *path; /* as in PsKeyInfo */
  const char *name;
  guint parent;
  const char *others[7]; /* its members that are not in the table of keys */
} Section;

static const Section sections[] = {
  { "", "", 0, { "format", "version", "options", "layout", "target", "pin" } },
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

/* A null is as good as no value. */
static JsonNode *
get_member (JsonObject *object, const char *name)
{
  JsonNode *node = object != NULL ? json_object_get_member (object, name) : NULL;

  return node != NULL && !JSON_NODE_HOLDS_NULL (node) ? node : NULL;
}

static gboolean
check_format (JsonObject *root, GError **error)
{
  JsonNode *format_node = get_member (root, "format");
  const char *format =
      format_node != NULL ? ps_json_read_string (format_node, "format", error) : FORMAT;

  if (format == NULL)
    return FALSE;

  if (!g_str_equal (format, FORMAT))
    {
      g_autofree char *excerpt = ps_text_excerpt (format);

      g_set_error (error, PS_ERROR, PS_ERROR_PARSE,
                   _ ("format is “%s”, so this is not a problem file. One of those has “%s”."),
                   excerpt, FORMAT);
      return FALSE;
    }

  return ps_problem_json_check_version (root, error);
}

gboolean
ps_problem_json_check_version (JsonObject *root, GError **error)
{
  JsonNode *version_node = get_member (root, "version");
  gint64 version = VERSION;

  if (version_node != NULL
      && !ps_json_read_int (version_node, "version", 1, G_MAXINT32, &version, error))
    return FALSE;

  if (version > VERSION)
    {
      g_set_error (error, PS_ERROR, PS_ERROR_UNSUPPORTED,
                   _ ("version is %d, but this Poolscope reads only up to version %d. Open it with "
                      "a newer one."),
                   (int) version, VERSION);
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
            g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                         _ ("The key “%s” is misplaced. Move it to the top level."), info.name);
          else
            g_set_error (error, PS_ERROR, PS_ERROR_VALUE,
                         _ ("The key “%s” is misplaced. Move it into “%s”."), info.name,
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
      JsonNode *node = get_member (objects[sections[s].parent], sections[s].name);

      objects[s] = node != NULL ? ps_json_read_object (node, sections[s].path, error) : NULL;
      if (node != NULL && objects[s] == NULL)
        return FALSE;
    }

  for (guint s = 0; s < N_SECTIONS; s++)
    if (objects[s] != NULL && !check_section_keys (objects[s], s, error))
      return FALSE;

  return TRUE;
}

static gboolean
read_list (JsonArray *list, PsKey key, PsProblem *problem, GError **error)
{
  guint length = json_array_get_length (list);
  g_autofree double *values = g_new (double, length);

  for (guint d = 0; d < length; d++)
    if (!ps_json_read_number (json_array_get_element (list, d), ps_key_get_info (key).name,
                              &values[d], error))
      return FALSE;

  return ps_problem_set_list (problem, key, values, length, error);
}

static gboolean
read_key (JsonNode *node, PsKey key, PsProblem *problem, GError **error)
{
  PsKeyInfo info = ps_key_get_info (key);
  PsField field = { key, PS_ALL_DIMS };
  gboolean is_string = json_node_get_value_type (node) == G_TYPE_STRING;
  gboolean on = FALSE;
  double number = 0;

  if (info.kind == PS_KEY_KIND_TEXT || info.kind == PS_KEY_KIND_CHOICE
      || (info.kind == PS_KEY_KIND_GROUP && is_string))
    {
      const char *text = ps_json_read_string (node, info.name, error);

      return text != NULL && ps_problem_set_text (problem, field, text, error);
    }

  if (info.kind == PS_KEY_KIND_BOOLEAN)
    return ps_json_read_boolean (node, info.name, &on, error)
           && ps_problem_set_number (problem, field, on, error);

  if (info.kind == PS_KEY_KIND_SHAPE && JSON_NODE_HOLDS_ARRAY (node))
    return read_list (json_node_get_array (node), key, problem, error);

  if (!ps_json_read_number (node, info.name, &number, error))
    return FALSE;

  /* As numbers, 0 and -1 would mean "auto" and "widest"; as text they are refused. */
  if (info.kind == PS_KEY_KIND_GROUP && (number == 0 || number == -1))
    return ps_problem_set_text (problem, field, number == 0 ? "0" : "-1", error);

  return ps_problem_set_number (problem, field, number, error);
}

/* The first list gives the number of dimensions, even if the field is a single number. */
static guint
count_dims (JsonObject *root)
{
  for (PsKey key = 0; key < PS_KEY_MODEL; key++)
    {
      PsKeyInfo info = ps_key_get_info (key);
      JsonNode *node = info.kind == PS_KEY_KIND_SHAPE ? get_member (root, info.name) : NULL;

      if (node != NULL && JSON_NODE_HOLDS_ARRAY (node))
        return CLAMP (json_array_get_length (json_node_get_array (node)), 1, PS_MAX_DIMS);
    }

  return 1;
}

static gboolean
read_pins (JsonNode *node, PsProblem *problem, GError **error)
{
  JsonObject *pins = ps_json_read_object (node, "pin", error);
  const char *roles[PS_N_ROLES + 1] = { NULL };

  for (PsRole role = 0; role < PS_N_ROLES; role++)
    roles[role] = ps_role_to_string (role);

  if (pins == NULL)
    return FALSE;

  if (!ps_json_check_keys (pins, roles, error))
    {
      g_prefix_error (error, "pin: ");
      return FALSE;
    }

  for (PsRole role = 0; role < PS_N_ROLES; role++)
    {
      JsonNode *member = get_member (pins, roles[role]);
      PsPin *pin = &problem->pins[role];

      if (member == NULL)
        continue;

      JsonObject *object = ps_json_read_object (member, roles[role], error);

      pin->is_set = object != NULL
                    && ps_partition_from_object (object, problem->n_dims, &pin->partition, error);
      if (!pin->is_set)
        {
          g_prefix_error (error, "pin.%s: ", roles[role]);
          return FALSE;
        }
    }

  return TRUE;
}

/* Whether `listed` has release 1's constants and no others, each at that release's default. */
static gboolean
lists_release_1_defaults (JsonObject *listed, const PsConstants *model)
{
  for (PsConstant constant = 0; constant < PS_N_CONSTANTS; constant++)
    {
      const PsConstantInfo *info = ps_constant_get_info (constant);
      const gboolean is_listed = get_member (listed, info->key) != NULL;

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
  if (get_member (root, ps_key_get_info (PS_KEY_FIELD).name) == NULL)
    return ps_problem_validate (problem, error);

  ps_problem_set_n_dims (problem, count_dims (root));
  for (PsKey key = 0; key < PS_N_KEYS; key++)
    {
      JsonNode *node = get_member (objects[section_of (key)], ps_key_get_info (key).name);

      if (node != NULL && !read_key (node, key, problem, error))
        return FALSE;
    }

  if (lists_release_1_defaults (objects[section_of (PS_KEY_MODEL)], &problem->target.model))
    problem->target.model = ps_constants_default ();

  return get_member (root, "pin") == NULL || read_pins (get_member (root, "pin"), problem, error);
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

static void
write_key (JsonObject *object, const PsProblem *problem, PsKey key, PsProblemJsonForm form)
{
  PsKeyInfo info = ps_key_get_info (key);
  PsField field = { key, PS_ALL_DIMS };
  double value = key != PS_KEY_NAME ? ps_problem_get_number (problem, field) : 0;
  JsonArray *list = NULL;

  switch (info.kind)
    {
    case PS_KEY_KIND_TEXT:
      json_object_set_string_member (object, info.name, problem->name);
      break;
    case PS_KEY_KIND_CHOICE:
      json_object_set_string_member (object, info.name, ps_key_get_choice (key, (guint) value));
      break;
    case PS_KEY_KIND_BOOLEAN:
      json_object_set_boolean_member (object, info.name, value != 0);
      break;
    case PS_KEY_KIND_WHOLE:
      json_object_set_int_member (object, info.name, (gint64) value);
      break;
    case PS_KEY_KIND_GROUP:
      if (form == PS_PROBLEM_JSON_SAVED && value == (gint64) PS_GROUP_WIDEST)
        json_object_set_string_member (object, info.name, "widest");
      else
        json_object_set_int_member (
            object, info.name,
            (gint64) ps_problem_chans_per_group (problem, key - PS_KEY_FWD_CHANS_PER_GROUP));
      break;
    case PS_KEY_KIND_SHAPE:
      list = json_array_new ();
      for (field.dim = 0; field.dim < (int) problem->n_dims; field.dim++)
        json_array_add_int_element (list, (gint64) ps_problem_get_number (problem, field));
      json_object_set_array_member (object, info.name, list);
      break;
    case PS_KEY_KIND_REAL:
      json_object_set_double_member (object, info.name, value);
      break;
    }
}

static JsonObject *
ensure_object (JsonObject *parent, const char *name)
{
  if (!json_object_has_member (parent, name))
    json_object_set_object_member (parent, name, json_object_new ());

  return json_object_get_object_member (parent, name);
}

static JsonObject *
ensure_section (JsonObject *root, guint section)
{
  if (section == 0)
    return root;

  return ensure_object (ensure_section (root, sections[section].parent), sections[section].name);
}

JsonNode *
ps_problem_to_json (const PsProblem *problem, PsProblemJsonForm form)
{
  g_autoptr (JsonObject) root = json_object_new ();

  if (form == PS_PROBLEM_JSON_SAVED)
    {
      json_object_set_string_member (root, "format", FORMAT);
      json_object_set_int_member (root, "version", VERSION);
    }

  for (PsKey key = 0; key < PS_N_KEYS; key++)
    if (is_written (problem, key, form))
      write_key (ensure_section (root, section_of (key)), problem, key, form);

  for (PsRole role = 0; role < PS_N_ROLES; role++)
    if (problem->pins[role].is_set)
      json_object_set_member (ensure_object (root, "pin"), ps_role_to_string (role),
                              ps_pin_to_json (&problem->pins[role].partition, problem->n_dims));

  return json_node_init_object (json_node_alloc (), root);
}

char *
ps_problem_to_file_text (const PsProblem *problem)
{
  g_autoptr (JsonNode) node = ps_problem_to_json (problem, PS_PROBLEM_JSON_SAVED);
  g_autofree char *text = ps_json_to_readable (node);

  return g_strconcat (text, "\n", NULL);
}
