/* One pooling layer on one target, as a user states it. A problem is a plain value that owns
 * nothing: assignment copies it. */

#pragma once

#include "engine/problem/ps-steps.h"
#include "engine/problem/ps-target.h"
#include "engine/shape/ps-conv-params.h"

#define PS_MAX_NAME_BYTES 1024                         /* with the terminator */
#define PS_MAX_TILES 131072                            /* over all IPUs */
#define PS_MAX_SIZE G_MAXINT32                         /* of any one size, stride or padding */
#define PS_MAX_ELEMENTS (G_GUINT64_CONSTANT (1) << 40) /* of the input, and of the output */

/* The largest of 16, 8, 4, 2 and 1 that divides the channels. As a key's number it is -1. */
#define PS_GROUP_WIDEST G_MAXUINT64

typedef struct
{
  guint64 size;
  guint64 kernel;
  guint64 stride;
  guint64 dilation; /* of the kernel */
  gint64 pad_lower; /* negative truncates */
  gint64 pad_upper; /* as declared, without what ceil_mode adds */
} PsAxis;

typedef struct
{
  gboolean introspective_mapping;
  gboolean optimize_for_speed;
  gboolean float_partials;
  gboolean scaled_gradient;
} PsOptions;

typedef struct
{
  gboolean is_set;
  PsPartition partition;
} PsPin;

typedef struct
{
  char name[PS_MAX_NAME_BYTES]; /* UTF-8; may be empty */
  PsPoolType type;
  PsDType dtype;
  guint64 batch;
  guint64 channels;
  guint n_dims;
  PsAxis axes[PS_MAX_DIMS];
  gboolean ceil_mode;
  gboolean count_include_pad;
  gboolean wants_indices; /* an ONNX MaxPool whose second output is used */
  PsOptions options;
  guint64 chans_per_group[PS_N_PASSES]; /* a number, 0 for automatic, or PS_GROUP_WIDEST */
  PsTarget target;
  PsPin pins[PS_N_ROLES]; /* unused beside a recipe, whose pools have their own */
  PsRecipe recipe;        /* last, so that it can be left out of a copy */
} PsProblem;

/* How far the dilated kernel reaches. */
static inline guint64
ps_axis_extent (const PsAxis *axis)
{
  return (axis->kernel - 1) * axis->dilation + 1;
}

/* Every default, with each axis at size, kernel, stride and dilation 1. `n_dims` and `channels`
 * are 0, so it is not yet valid. */
PsProblem ps_problem_default (void);
gboolean ps_problem_equal (const PsProblem *a, const PsProblem *b);

/* Pins and the recipe are judged by the planner, not here. */
gboolean ps_problem_validate (const PsProblem *problem, GError **error);

/* What the kernel slides over: the input after truncation, padding and ceil_mode. */
gint64 ps_problem_padded_size (const PsProblem *problem, guint dim);
/* Whether ceil_mode's rounding gives one window more, which starts after the input and is dropped.
 */
gboolean ps_problem_drops_window (const PsProblem *problem, guint dim);

/* The rest take a valid problem. */

PsShape ps_problem_input_shape (const PsProblem *problem);
PsShape ps_problem_output_shape (const PsProblem *problem);
guint64 ps_problem_chans_per_group (const PsProblem *problem, PsPassId pass); /* never 0 */
PsDType ps_problem_run_dtype (const PsProblem *problem);

/* As given, not canonical. The upper padding includes what ceil_mode adds. */
PsConvParams ps_problem_conv_params (const PsProblem *problem);
