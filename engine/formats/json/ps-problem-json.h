/* Problems, partitions and recipes, to and from JSON with PopLibs' own keys. */

#pragma once

#include "engine/problem/ps-problem-keys.h"

#include <json-glib/json-glib.h>

typedef enum
{
  PS_PROBLEM_JSON_RESULT, /* every default filled in, and an automatic group size by its value */
  PS_PROBLEM_JSON_SAVED,  /* with format and version; what is automatic stays so */
} PsProblemJsonForm;

/* Reads a problem, or a result or report through its `problem` key. Each value is checked on its
 * own, but the problem is not validated, because flags may still override it. */
gboolean ps_problem_from_json (const char *text, gsize length, gsize first_line, PsProblem *problem,
                               GError **error);

/* Refuses a file whose `version` is newer than this program's. Results have the same one. */
gboolean ps_problem_json_check_version (JsonObject *root, GError **error);

/* The `version` of a file, result or report that holds the problem: 2 only if it uses a key or a
 * value that release 1 lacks. */
guint ps_problem_get_version (const PsProblem *problem);

JsonNode *ps_problem_to_json (const PsProblem *problem, PsProblemJsonForm form);

/* The contents of a problem file. */
char *ps_problem_to_file_text (const PsProblem *problem);

/* Reads {"batch", "chanGroups", "chansPerGroup", "field", "kernel", "useGroupedWidth"}; the braces
 * may be left out. Only `chansPerGroup` is required: splits are 1 unless given. */
gboolean ps_partition_from_json (const char *text, guint n_dims, PsPartition *partition,
                                 GError **error);

gboolean ps_partition_from_object (JsonObject *object, guint n_dims, PsPartition *partition,
                                   GError **error);

/* Without `useGroupedWidth`, which results put beside the partition. */
JsonNode *ps_partition_to_json (const PsPartition *partition, guint n_dims);

/* With it: what `pin` holds for a role. */
JsonNode *ps_pin_to_json (const PsPartition *partition, guint n_dims);

/* The `pin` member of a problem or a step. Roles that it leaves out are unchanged, and with no pins
 * there is no member. */
gboolean ps_pins_from_node (JsonNode *node, guint n_dims, PsPin pins[PS_N_ROLES], GError **error);
void ps_pins_write_json (const PsPin pins[PS_N_ROLES], guint n_dims, JsonObject *parent);

/* A list of steps, or a string in the text form, for a field of `n_dims` dimensions. */
gboolean ps_recipe_from_node (JsonNode *node, guint n_dims, PsRecipe *recipe, GError **error);

/* The text form, a JSON list of steps, or the JSON of a problem that has a recipe. */
gboolean ps_recipe_from_string (const char *text, guint n_dims, PsRecipe *recipe, GError **error);

JsonNode *ps_recipe_to_json (const PsRecipe *recipe);

/* A key of a problem or of a step as numbers, like ps_key_info_parse(), and back into its section
 * of `root`. */
GArray *ps_key_info_read_json (const PsKeyInfo *info, JsonNode *node, gboolean *is_list,
                               GError **error);
void ps_key_info_write_json (const PsKeyInfo *info, const double *values, guint n_dims,
                             JsonObject *root);
