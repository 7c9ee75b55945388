/* libpoolscope-1: plans, times, optimises and simulates pooling layers for Graphcore's IPU.
 *
 * Any function may be called from any thread, on objects that other threads use too. None prints,
 * and none depends on the locale or changes it: all text is English, in UTF-8. Within version 1,
 * functions and values are added, and none is changed or removed. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/**
 * POOLSCOPE_ERROR:
 *
 * The domain of #PoolscopeError. Reading a file and cancelling give %G_IO_ERROR instead.
 */
#define POOLSCOPE_ERROR (poolscope_error_quark ())

/**
 * PoolscopeError:
 * @POOLSCOPE_ERROR_PARSE: the text or the file is not what it claims to be
 * @POOLSCOPE_ERROR_VALUE: a key, an option or an argument has a value that it cannot take
 * @POOLSCOPE_ERROR_SHAPE: sizes do not fit together
 * @POOLSCOPE_ERROR_LIMIT: past a stated limit, or the memory that there is
 * @POOLSCOPE_ERROR_NO_PLAN: there is no legal partition, or a pin is illegal
 * @POOLSCOPE_ERROR_UNSUPPORTED: well formed, but not something that Poolscope plans
 */
typedef enum
{
  POOLSCOPE_ERROR_PARSE,
  POOLSCOPE_ERROR_VALUE,
  POOLSCOPE_ERROR_SHAPE,
  POOLSCOPE_ERROR_LIMIT,
  POOLSCOPE_ERROR_NO_PLAN,
  POOLSCOPE_ERROR_UNSUPPORTED,
} PoolscopeError;

/**
 * PoolscopePass:
 * @POOLSCOPE_PASS_FORWARD: from the input to the output
 * @POOLSCOPE_PASS_BACKWARD: from the output's gradient to the input's
 */
typedef enum
{
  POOLSCOPE_PASS_FORWARD,
  POOLSCOPE_PASS_BACKWARD,
} PoolscopePass;

/**
 * PoolscopeFigure:
 * @POOLSCOPE_FIGURE_CYCLES: modelled cycles of exchanging, copying and computing, without waits
 * @POOLSCOPE_FIGURE_COMPUTE: cycles of the main vertices: PopLibs' estimate for its pooling
 *   codelets, and otherwise modelled
 * @POOLSCOPE_FIGURE_RECEIVED_BYTES: over the exchange
 * @POOLSCOPE_FIGURE_SENT_BYTES: over the exchange
 * @POOLSCOPE_FIGURE_MEMORY_BYTES: when the tile is fullest
 * @POOLSCOPE_FIGURE_OUTPUTS: elements that the main vertices write
 * @POOLSCOPE_FIGURE_WORKER_BALANCE: the mean worker's cycles over the slowest one's, up to 1
 */
typedef enum
{
  POOLSCOPE_FIGURE_CYCLES,
  POOLSCOPE_FIGURE_COMPUTE,
  POOLSCOPE_FIGURE_RECEIVED_BYTES,
  POOLSCOPE_FIGURE_SENT_BYTES,
  POOLSCOPE_FIGURE_MEMORY_BYTES,
  POOLSCOPE_FIGURE_OUTPUTS,
  POOLSCOPE_FIGURE_WORKER_BALANCE,
} PoolscopeFigure;

/**
 * PoolscopeNeeds:
 * @POOLSCOPE_NEEDS_OPTION: setting one of PopLibs' options
 * @POOLSCOPE_NEEDS_MODEL: rewriting the model, in steps that stock PopLibs runs
 * @POOLSCOPE_NEEDS_PATCH: changing PopLibs itself
 *
 * The most that a faster lowering may ask of its user. Each allows those before it.
 */
typedef enum
{
  POOLSCOPE_NEEDS_OPTION,
  POOLSCOPE_NEEDS_MODEL,
  POOLSCOPE_NEEDS_PATCH,
} PoolscopeNeeds;

/**
 * PoolscopeVerdict:
 * @POOLSCOPE_VERDICT_VERIFIED: the program is proved, and its values agree with the reference
 * @POOLSCOPE_VERDICT_IMPRECISE: it is right, but rounding or saturation loses more than 1%
 * @POOLSCOPE_VERDICT_FAILED: its structure or a value is wrong
 */
typedef enum
{
  POOLSCOPE_VERDICT_VERIFIED,
  POOLSCOPE_VERDICT_IMPRECISE,
  POOLSCOPE_VERDICT_FAILED,
} PoolscopeVerdict;

typedef struct PoolscopeSource PoolscopeSource;
typedef struct PoolscopeProblem PoolscopeProblem;
typedef struct PoolscopePlan PoolscopePlan;
typedef struct PoolscopeRun PoolscopeRun;
typedef struct PoolscopeOptimization PoolscopeOptimization;

GQuark poolscope_error_quark (void);

/**
 * poolscope_get_version:
 *
 * Returns: the release of the library that is running, such as "1.0.0"
 */
const char *poolscope_get_version (void);

/* A source: the pooling layers of a file. */

GType poolscope_source_get_type (void);
/**
 * poolscope_source_ref: (skip)
 */
PoolscopeSource *poolscope_source_ref (PoolscopeSource *self);
/**
 * poolscope_source_unref: (skip)
 */
void poolscope_source_unref (PoolscopeSource *self);

/**
 * poolscope_source_open: (constructor)
 * @path: (type filename) (nullable): an ONNX model, a PopLibs log, or JSON
 * @options: (array zero-terminated=1) (nullable): what poolscope-cli takes with a source, such as
 *   `--dim=batch=4`, `--layer=NAME` or `--stride=2`; without a path, `--preset` or all the flags
 * @cancellable: (nullable):
 * @error:
 *
 * Returns: (transfer full): the source, which may have no layers
 */
PoolscopeSource *poolscope_source_open (const char *path, const char *const *options,
                                        GCancellable *cancellable, GError **error);

guint poolscope_source_get_n_layers (PoolscopeSource *source);

/**
 * poolscope_source_get_problem:
 * @source:
 * @index: from 0, in the source's order
 * @error: says why, if Poolscope cannot plan that layer
 *
 * Returns: (transfer full): a new problem, whose key `name` is the layer's
 */
PoolscopeProblem *poolscope_source_get_problem (PoolscopeSource *source, guint index,
                                                GError **error);

/**
 * poolscope_source_to_json:
 * @source:
 * @cancellable: (nullable):
 * @error:
 *
 * Plans every layer.
 *
 * Returns: what `poolscope-cli layers --json` prints
 */
char *poolscope_source_to_json (PoolscopeSource *source, GCancellable *cancellable, GError **error);

/* A problem: one layer on one target. It is the only object that can change. */

GType poolscope_problem_get_type (void);
/**
 * poolscope_problem_ref: (skip)
 */
PoolscopeProblem *poolscope_problem_ref (PoolscopeProblem *self);
/**
 * poolscope_problem_unref: (skip)
 */
void poolscope_problem_unref (PoolscopeProblem *self);

/**
 * poolscope_problem_new_from_json:
 * @text: a problem file's contents, or a result or report of one layer
 * @error:
 *
 * Returns: (transfer full): the problem
 */
PoolscopeProblem *poolscope_problem_new_from_json (const char *text, GError **error);

/**
 * poolscope_problem_new_from_preset:
 * @name: as `poolscope-cli presets` lists it
 * @error:
 *
 * Returns: (transfer full): the problem
 */
PoolscopeProblem *poolscope_problem_new_from_preset (const char *name, GError **error);

/**
 * poolscope_problem_copy:
 * @problem:
 *
 * Returns: (transfer full): a problem that can be changed without changing this one
 */
PoolscopeProblem *poolscope_problem_copy (PoolscopeProblem *problem);

/**
 * poolscope_problem_get:
 * @problem:
 * @key: a key of a problem file such as `stride`, `stride[0]`, `recipe` or `pin`; or `phase`
 * @error:
 *
 * Returns: the value, as poolscope_problem_set() takes it; empty for no recipe or no pin
 */
char *poolscope_problem_get (PoolscopeProblem *problem, const char *key, GError **error);

/**
 * poolscope_problem_set:
 * @problem:
 * @key: as for poolscope_problem_get(), or `padding` for both ends
 * @value: as `--set` takes it, such as `3`, `9x14` or `float`; for `phase`, `all`, `fwd` or `bwd`
 * @error:
 *
 * Checks the value alone, so that keys can be set in any order. Whether they fit together is
 * checked when the problem is used. But `padding` set to `same`, a recipe and a pin are read for
 * the shapes of that moment, so set those last. Plans that were made of it do not change.
 *
 * Returns: whether it was set; if not, the problem is unchanged
 */
gboolean poolscope_problem_set (PoolscopeProblem *problem, const char *key, const char *value,
                                GError **error);

/**
 * poolscope_problem_to_json:
 * @problem:
 * @error:
 *
 * Returns: the contents of a problem file, which has no `phase`
 */
char *poolscope_problem_to_json (PoolscopeProblem *problem, GError **error);

/**
 * poolscope_problem_plan:
 * @problem:
 * @cancellable: (nullable):
 * @error:
 *
 * Lowers the problem as its recipe says, or else as PopLibs does, and times the result.
 *
 * Returns: (transfer full): the plan
 */
PoolscopePlan *poolscope_problem_plan (PoolscopeProblem *problem, GCancellable *cancellable,
                                       GError **error);

/**
 * poolscope_problem_optimize:
 * @problem:
 * @needs:
 * @cancellable: (nullable):
 * @error:
 *
 * Looks for lowerings that are faster than PopLibs' own and proved to compute the layer.
 *
 * Returns: (transfer full): the best five at most, and perhaps none
 */
PoolscopeOptimization *poolscope_problem_optimize (PoolscopeProblem *problem, PoolscopeNeeds needs,
                                                   GCancellable *cancellable, GError **error);

/* A plan: a problem, lowered onto tiles and timed. */

GType poolscope_plan_get_type (void);
/**
 * poolscope_plan_ref: (skip)
 */
PoolscopePlan *poolscope_plan_ref (PoolscopePlan *self);
/**
 * poolscope_plan_unref: (skip)
 */
void poolscope_plan_unref (PoolscopePlan *self);

/**
 * poolscope_plan_get_simulated_cycles:
 * @plan:
 *
 * Returns: the total over the passes of the problem's phase. It comes from Poolscope's model, and
 *   is no measurement of hardware.
 */
guint64 poolscope_plan_get_simulated_cycles (PoolscopePlan *plan);

/**
 * poolscope_plan_get_input_shape:
 * @plan:
 * @n_sizes: (out):
 *
 * Returns: (array length=n_sizes) (transfer none): batch, channels, then the field
 */
const guint64 *poolscope_plan_get_input_shape (PoolscopePlan *plan, gsize *n_sizes);

/**
 * poolscope_plan_get_output_shape:
 * @plan:
 * @n_sizes: (out):
 *
 * Returns: (array length=n_sizes) (transfer none): batch, channels, then the field
 */
const guint64 *poolscope_plan_get_output_shape (PoolscopePlan *plan, gsize *n_sizes);

/**
 * poolscope_plan_get_tile_figures:
 * @plan:
 * @pass: one that the problem's phase includes
 * @figure:
 * @n_tiles: (out):
 * @error:
 *
 * Returns: (array length=n_tiles) (transfer full): the figure of each tile, as a heatmap shows it
 */
double *poolscope_plan_get_tile_figures (PoolscopePlan *plan, PoolscopePass pass,
                                         PoolscopeFigure figure, gsize *n_tiles, GError **error);

/**
 * poolscope_plan_to_json:
 * @plan:
 * @kind: (nullable): `plan` (the default), `explain` or `program`; or `vertices`, which is the plan
 *   with every worklist
 * @cancellable: (nullable):
 * @error:
 *
 * Returns: what that command of poolscope-cli prints with `--json`
 */
char *poolscope_plan_to_json (PoolscopePlan *plan, const char *kind, GCancellable *cancellable,
                              GError **error);

/**
 * poolscope_plan_compare_to_json:
 * @plan:
 * @baseline: a plan of the same phase
 * @error:
 *
 * Returns: what `poolscope-cli compare BASELINE PLAN --json` prints
 */
char *poolscope_plan_compare_to_json (PoolscopePlan *plan, PoolscopePlan *baseline, GError **error);

/**
 * poolscope_plan_to_svg:
 * @plan:
 * @chart: (nullable): a name that `poolscope-cli report --chart` takes; by default `heatmap`, or
 *   with a baseline `difference`
 * @options: (array zero-terminated=1) (nullable): any of `--dark`, `--size=WxH` and `--step=N`
 * @baseline: (nullable): a plan of the same phase, to compare with
 * @cancellable: (nullable):
 * @error:
 *
 * Returns: the contents of an SVG file
 */
char *poolscope_plan_to_svg (PoolscopePlan *plan, const char *chart, const char *const *options,
                             PoolscopePlan *baseline, GCancellable *cancellable, GError **error);

/**
 * poolscope_plan_run:
 * @plan:
 * @input: (array length=input_bytes) (element-type guint8) (nullable): the layer's input
 * @input_bytes: its size
 * @grad_output: (array length=grad_output_bytes) (element-type guint8) (nullable): the gradient of
 *   its output
 * @grad_output_bytes: its size
 * @cancellable: (nullable):
 * @error:
 *
 * Simulates every tile and verifies the result. A tensor is row-major, of the problem's `dType` and
 * in the machine's byte order. It is copied; one that is left out gets random values.
 *
 * Returns: (transfer full): the run. Wrong values are a verdict, and no error.
 */
PoolscopeRun *poolscope_plan_run (PoolscopePlan *plan, const void *input, gsize input_bytes,
                                  const void *grad_output, gsize grad_output_bytes,
                                  GCancellable *cancellable, GError **error);

/* A run: the values that a plan computed, and whether they are right. */

GType poolscope_run_get_type (void);
/**
 * poolscope_run_ref: (skip)
 */
PoolscopeRun *poolscope_run_ref (PoolscopeRun *self);
/**
 * poolscope_run_unref: (skip)
 */
void poolscope_run_unref (PoolscopeRun *self);

PoolscopeVerdict poolscope_run_get_verdict (PoolscopeRun *run);

/**
 * poolscope_run_get_output:
 * @run:
 * @n_bytes: (out):
 *
 * Returns: (array length=n_bytes) (element-type guint8) (transfer none): the layer's output
 */
const void *poolscope_run_get_output (PoolscopeRun *run, gsize *n_bytes);

/**
 * poolscope_run_get_grad_input:
 * @run:
 * @n_bytes: (out):
 *
 * Returns: (array length=n_bytes) (element-type guint8) (transfer none) (nullable): the gradient of
 *   the layer's input, or nothing if the phase is `fwd`
 */
const void *poolscope_run_get_grad_input (PoolscopeRun *run, gsize *n_bytes);

/**
 * poolscope_run_to_json:
 * @run:
 *
 * Returns: what `poolscope-cli run --json` prints
 */
char *poolscope_run_to_json (PoolscopeRun *run);

/**
 * poolscope_run_to_svg:
 * @run:
 * @chart: (nullable): by default `errors`
 * @options: (array zero-terminated=1) (nullable):
 * @cancellable: (nullable):
 * @error:
 *
 * As poolscope_plan_to_svg(), but `errors` and `flow` show this run's values.
 *
 * Returns: the contents of an SVG file
 */
char *poolscope_run_to_svg (PoolscopeRun *run, const char *chart, const char *const *options,
                            GCancellable *cancellable, GError **error);

/* An optimization: faster lowerings of a problem. */

GType poolscope_optimization_get_type (void);
/**
 * poolscope_optimization_ref: (skip)
 */
PoolscopeOptimization *poolscope_optimization_ref (PoolscopeOptimization *self);
/**
 * poolscope_optimization_unref: (skip)
 */
void poolscope_optimization_unref (PoolscopeOptimization *self);

guint poolscope_optimization_get_n_candidates (PoolscopeOptimization *optimization);

/**
 * poolscope_optimization_get_candidate:
 * @optimization:
 * @index: from 0, the fastest
 * @error:
 *
 * Returns: (transfer full): a new problem: the same layer with a recipe, pins or other options
 */
PoolscopeProblem *poolscope_optimization_get_candidate (PoolscopeOptimization *optimization,
                                                        guint index, GError **error);

/**
 * poolscope_optimization_to_json:
 * @optimization:
 *
 * Returns: what `poolscope-cli optimize --json` prints
 */
char *poolscope_optimization_to_json (PoolscopeOptimization *optimization);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PoolscopeSource, poolscope_source_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PoolscopeProblem, poolscope_problem_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PoolscopePlan, poolscope_plan_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PoolscopeRun, poolscope_run_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PoolscopeOptimization, poolscope_optimization_unref)

G_END_DECLS
