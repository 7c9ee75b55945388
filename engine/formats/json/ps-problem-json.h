/* Problems and partitions, to and from JSON with PopLibs' own keys. */

#pragma once

#include "engine/problem/ps-problem.h"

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
