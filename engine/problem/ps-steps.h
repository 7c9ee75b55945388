/* The steps of a recipe as a user states them: plain data that a problem can hold. engine/recipe
 * says what they mean. Sizes are 32 bits wide here, which keeps a problem small. */

#pragma once

#include "engine/shape/ps-types.h"

#define PS_MAX_RECIPE_STEPS 32

typedef enum
{
  PS_OP_POOL,
  PS_OP_RESHAPE,
  PS_OP_TRANSPOSE,
  PS_OP_PAD,
  PS_OP_SCALE,
  PS_OP_CAST,
  PS_OP_REGROUP,
} PsOp;
#define PS_N_OPS (PS_OP_REGROUP + 1)

/* The members of PsOptions, by number. */
typedef enum
{
  PS_OPTION_INTROSPECTIVE_MAPPING,
  PS_OPTION_OPTIMIZE_FOR_SPEED,
  PS_OPTION_FLOAT_PARTIALS,
  PS_OPTION_SCALED_GRADIENT,
} PsOption;
#define PS_N_OPTIONS (PS_OPTION_SCALED_GRADIENT + 1)

typedef enum
{
  PS_SETTING_INHERITED, /* from the problem */
  PS_SETTING_OFF,
  PS_SETTING_ON,
} PsSetting;

/* A PsAxis without its size. */
typedef struct
{
  guint32 kernel;
  guint32 stride;
  guint32 dilation;
  gint32 pad_lower;
  gint32 pad_upper;
} PsWindowAxis;

#define PS_POINTWISE_AXIS ((PsWindowAxis){ 1, 1, 1, 0, 0 })

/* A PsPartition, or all zeros for no pin. */
typedef struct
{
  guint32 chans_per_group;
  guint32 chan_groups;
  guint32 batch;
  guint32 field[PS_MAX_DIMS];
  gboolean use_grouped_width;
} PsStepPin;

typedef struct
{
  PsWindowAxis axes[PS_MAX_DIMS];
  PsStepPin pins[PS_N_ROLES];
  PsSetting options[PS_N_OPTIONS];
  PsPoolType type;    /* only if `has_type` */
  guint has_type : 1; /* otherwise it is the problem's */
  guint ceil_mode : 1;
  guint count_include_pad : 1;
  guint direct_gradient : 1; /* a maximum's gradient is fetched from where it lies */
  guint local : 1;           /* runs on the tiles of the pool before it, with no exchange */
} PsPoolStep;

typedef struct
{
  PsOp op;
  /* The length of its lists: the dimensions of its operand, or for a reshape of its result. 0 for
   * a step without lists. */
  guint n_dims;
  union
  {
    PsPoolStep pool;
    guint32 field[PS_MAX_DIMS]; /* reshape */
    guint32
        order[PS_MAX_DIMS]; /* transpose: axis d of the result is axis order[d] of the operand */
    struct
    {
      gint32 lower[PS_MAX_DIMS]; /* negative truncates */
      gint32 upper[PS_MAX_DIMS];
    } pad;
    double factor;           /* scale */
    PsDType dtype;           /* cast */
    guint32 chans_per_group; /* regroup */
  };
} PsRecipeStep;

/* With no steps, a problem is lowered as PopLibs lowers it. */
typedef struct
{
  guint n_steps;
  PsRecipeStep steps[PS_MAX_RECIPE_STEPS];
} PsRecipe;

/* A pool of one element with stride 1, which inherits all that it can. */
PsRecipeStep ps_pool_step_default (guint n_dims);

/* Sizes past 32 bits become the largest that fits, which no partition can have. */
PsStepPin ps_step_pin_from_partition (const PsPartition *partition, guint n_dims);
/* FALSE if there is no pin. */
gboolean ps_step_pin_get_partition (const PsStepPin *pin, PsPartition *partition);

void ps_recipe_remove_pins (PsRecipe *recipe);

gboolean ps_recipe_equal (const PsRecipe *a, const PsRecipe *b);
