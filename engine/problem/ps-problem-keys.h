/* The fields of a problem by name. JSON, flags, sweeps, lessons and the editor all go through this
 * table, so each accepts the same values and refuses the rest in the same words. */

#pragma once

#include "engine/problem/ps-problem.h"

/* In the order in which keys are written, and in which several must be set: the field shape fixes
 * the number of dimensions, and the architecture suggests a number of tiles. */
typedef enum
{
  PS_KEY_NAME,
  PS_KEY_POOLING_TYPE,
  PS_KEY_FIELD,
  PS_KEY_KERNEL,
  PS_KEY_STRIDE,
  PS_KEY_PAD_LOWER,
  PS_KEY_PAD_UPPER,
  PS_KEY_CHANNELS,
  PS_KEY_BATCH,
  PS_KEY_DTYPE,
  PS_KEY_DILATION,
  PS_KEY_CEIL_MODE,
  PS_KEY_COUNT_INCLUDE_PAD,
  PS_KEY_WANTS_INDICES,
  PS_KEY_INTROSPECTIVE_MAPPING,
  PS_KEY_OPTIMIZE_FOR_SPEED,
  PS_KEY_FLOAT_PARTIALS,
  PS_KEY_SCALED_GRADIENT,
  PS_KEY_FWD_CHANS_PER_GROUP,
  PS_KEY_BWD_CHANS_PER_GROUP,
  PS_KEY_ARCH,
  PS_KEY_N_IPUS,
  PS_KEY_TILES_PER_IPU,
  PS_KEY_BYTES_PER_TILE,
  PS_KEY_CLOCK_HZ,
  PS_KEY_MODEL, /* plus a PsConstant */
  PS_N_KEYS = PS_KEY_MODEL + PS_N_CONSTANTS,
} PsKey;

typedef enum
{
  PS_KEY_KIND_TEXT,
  PS_KEY_KIND_CHOICE,
  PS_KEY_KIND_BOOLEAN,
  PS_KEY_KIND_WHOLE,
  PS_KEY_KIND_GROUP, /* a whole number, "auto", which is 0, or "widest", which is -1 */
  PS_KEY_KIND_SHAPE, /* a whole number for each dimension */
  PS_KEY_KIND_REAL,
} PsKeyKind;

typedef struct
{
  const char *name;    /* in JSON */
  const char *section; /* "", "options", "layout", "target" or "target.model" */
  PsKeyKind kind;
  double min; /* of a number; a choice is numbered from 0 to max */
  double max;
  const char *flag; /* of pooling_layer, without its dashes; or NULL */
  PsKey key;        /* whose choices it has; set by ps_key_get_info() */
} PsKeyInfo;

#define PS_ALL_DIMS (-1)

/* A key, and for a shape one dimension of it or PS_ALL_DIMS. */
typedef struct
{
  PsKey key;
  int dim;
} PsField;

PsKeyInfo ps_key_get_info (PsKey key);
const char *ps_key_get_choice (PsKey key, guint index);

/* Fails for a name that people would give to what every target fixes, such as its workers. */
gboolean ps_key_check_not_fixed (const char *name, GError **error);

/* Reads "stride", "stride[0]", "tilesPerIPU", "target.tilesPerIPU" or a flag's name such as
 * "tiles-per-ipu", in any letter case. The error offers the nearest key. */
gboolean ps_field_parse (const char *text, PsField *field, GError **error);
char *ps_field_to_string (PsField field); /* "stride" or "stride[0]" */

/* Whether the field can take the value, whatever the rest of the problem is. */
gboolean ps_field_check_number (PsField field, double value, GError **error);

/* The same, and what follows, for any key that a PsKeyInfo describes, such as a step's. */
gboolean ps_key_info_check_number (const PsKeyInfo *info, int dim, double value, GError **error);
gboolean ps_key_info_check_length (const PsKeyInfo *info, guint n_dims, GError **error);
char *ps_key_info_name_dim (const PsKeyInfo *info, int dim);

/* The numbers that `text` stands for, as doubles, unchecked. `is_list` may be NULL. */
GArray *ps_key_info_parse (const PsKeyInfo *info, int dim, const char *text, gboolean *is_list,
                           GError **error);

/* Whether the splits of a pin can be multiplied. */
gboolean ps_partition_check_count (const PsPartition *partition, guint n_dims, GError **error);

/* As ps_problem_validate(), and tells which field the error is about. */
gboolean ps_problem_check (const PsProblem *problem, PsField *culprit, GError **error);

/* Sets a field from text as a person types it: "3", "3.0", "{9,14}", "9x14", "HALF", "true",
 * "auto". Only the value's own range is checked, so validate afterwards; on failure the problem is
 * unchanged. One bare number stands for every dimension. A list for PS_KEY_FIELD sets the number of
 * dimensions, as ps_problem_set_n_dims() does. A new architecture brings its own number of tiles
 * if the problem had the old one's. */
gboolean ps_problem_set_text (PsProblem *problem, PsField field, const char *text, GError **error);

/* The number of dimensions that a shape's text lists; 0 for one bare number. */
guint ps_shape_text_count_dims (const char *text);

/* What ps_problem_set_text() reads back, in any locale: "9,14", "true", "auto", "0.25". */
char *ps_problem_get_text (const PsProblem *problem, PsField field);

/* For any key but the name, exactly: a choice by its number, a boolean as 0 or 1, an automatic
 * group as 0. PS_ALL_DIMS reads the first dimension. Tile memory and the clock are the
 * architecture's until they are set to something else. */
double ps_problem_get_number (const PsProblem *problem, PsField field);

/* The inverse, with the checks and rules of ps_problem_set_text(). */
gboolean ps_problem_set_number (PsProblem *problem, PsField field, double value, GError **error);

/* A shape from a list, which must have one value for each dimension unless it is the field. */
gboolean ps_problem_set_list (PsProblem *problem, PsKey key, const double *values, guint n_values,
                              GError **error);

/* Whether any key but the name has the value of ps_problem_default() in every dimension. */
gboolean ps_problem_is_default (const PsProblem *problem, PsKey key);

/* A new dimension is a copy of the last one. Pins go, since they no longer fit. */
void ps_problem_set_n_dims (PsProblem *problem, guint n_dims);

/* Any bytes will do: they are made valid UTF-8 and cut to fit at a whole character. */
void ps_problem_set_name (PsProblem *problem, const char *name);
