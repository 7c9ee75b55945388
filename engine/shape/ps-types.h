/* The small values that every layer shares. A `_to_string` gives the stable identifier that JSON,
 * CSV and flags use; it is never translated. */

#pragma once

#include <glib.h>

#define PS_MAX_DIMS 4 /* field dimensions */
#define PS_N_WORKERS 6
#define PS_GRAIN_BYTES 8
#define PS_EXCHANGE_BYTES_PER_CYCLE 4

typedef enum
{
  PS_DTYPE_HALF,
  PS_DTYPE_FLOAT,
  PS_DTYPE_QUARTER, /* convolution parameters only */
} PsDType;

typedef enum
{
  PS_POOL_MAX,
  PS_POOL_AVG,
  PS_POOL_SUM,
} PsPoolType;

typedef enum
{
  PS_PASS_FWD,
  PS_PASS_BWD,
} PsPassId;
#define PS_N_PASSES 2

typedef enum
{
  PS_PHASE_ALL,
  PS_PHASE_FWD,
  PS_PHASE_BWD,
} PsPhase;

/* Which run of the pooling planner a stage is. */
typedef enum
{
  PS_ROLE_FWD,
  PS_ROLE_MAX_SCALE,
  PS_ROLE_BWD,
} PsRole;
#define PS_N_ROLES 3

/* Where a cycle figure comes from. None is a hardware measurement. */
typedef enum
{
  PS_FIGURE_PLANNER,  /* the cost that PopLibs' planner minimises */
  PS_FIGURE_VERTEX,   /* PopLibs' estimator on real worklists */
  PS_FIGURE_MODELLED, /* Poolscope's own model */
} PsFigureKind;

typedef struct
{
  guint64 begin;
  guint64 end; /* exclusive */
} PsSpan;

typedef struct
{
  guint n_dims;
  guint64 batch;
  guint64 channels;
  guint64 field[PS_MAX_DIMS];
} PsShape;

typedef struct
{
  PsShape shape;
  PsDType dtype;
} PsValue;

/* One element of a tensor of some PsShape. */
typedef struct
{
  guint64 batch;
  guint64 channel;
  guint64 field[PS_MAX_DIMS];
} PsElement;

/* How a stage is split over tiles. Kernels are never split. */
typedef struct
{
  guint64 chans_per_group;
  guint64 chan_groups; /* this and the next two are numbers of parts */
  guint64 batch;
  guint64 field[PS_MAX_DIMS];
  gboolean use_grouped_width; /* of the wide view, not the narrow one */
} PsPartition;

static inline guint64
ps_ceil_div (guint64 a, guint64 b)
{
  return (a + b - 1) / b;
}

static inline guint64
ps_span_length (PsSpan span)
{
  return span.end - span.begin;
}

/* Shares differ by at most one element. With more parts than elements, some are empty. */
static inline PsSpan
ps_span_share (guint64 length, guint64 n_parts, guint64 part)
{
  return (PsSpan){ part * length / n_parts, (part + 1) * length / n_parts };
}

/* The part whose share holds `index`. */
static inline guint64
ps_span_share_of (guint64 length, guint64 n_parts, guint64 index)
{
  return ((index + 1) * n_parts - 1) / length;
}

static inline guint
ps_dtype_size_bytes (PsDType dtype)
{
  return dtype == PS_DTYPE_FLOAT ? 4 : dtype == PS_DTYPE_HALF ? 2 : 1;
}

/* Elements in one 64-bit vector. */
static inline guint
ps_dtype_grain (PsDType dtype)
{
  return PS_GRAIN_BYTES / ps_dtype_size_bytes (dtype);
}

guint64 ps_gcd (guint64 a, guint64 b);

/* The channel group that PopLibs' kernels are tuned for. */
guint ps_preferred_group (PsPoolType type, PsDType dtype);

gboolean ps_shape_equal (const PsShape *a, const PsShape *b);
guint64 ps_shape_count_positions (const PsShape *shape); /* of the field alone */
guint64 ps_shape_count_elements (const PsShape *shape);
/* Between an element and its row-major index in [N, C, field…]. */
guint64 ps_shape_index_of (const PsShape *shape, const PsElement *element);
PsElement ps_shape_element_at (const PsShape *shape, guint64 index);

guint64 ps_partition_count_tiles (const PsPartition *partition, guint n_dims);
gboolean ps_partition_equal (const PsPartition *a, const PsPartition *b, guint n_dims);

const char *ps_dtype_to_string (PsDType dtype);
const char *ps_pool_type_to_string (PsPoolType type);
const char *ps_pass_id_to_string (PsPassId pass);
const char *ps_phase_to_string (PsPhase phase);
const char *ps_role_to_string (PsRole role);

static inline PsPassId
ps_role_get_pass (PsRole role)
{
  return role == PS_ROLE_FWD ? PS_PASS_FWD : PS_PASS_BWD;
}

const char *ps_figure_kind_to_string (PsFigureKind kind);
