/* Runs a program on tensors. Each tile's memory starts as poison and is filled only by the host's
 * load, by constants, and by the transfers that the program lists. A kernel sees only its vertex
 * and buffers on its own tile. So a wrong program gives wrong values, or PS_PROGRAM_ERROR_FAULT. */

#pragma once

#include "engine/program/ps-validate.h"
#include "sim/execute/ps-kernel.h"
#include "sim/execute/ps-tensor.h"

#include <gio/gio.h>

/* Of the passes that run, together. */
#define PS_MAX_SIMULATION_TAPS (G_GUINT64_CONSTANT (1) << 36)

/* `fraction` grows from 0 to 1. Called on the thread that started the work. */
typedef void (*PsRunProgressFunc) (double fraction, gpointer user_data);

/* All zeros is the default; so is NULL in its place. The values never depend on these. */
typedef struct
{
  guint n_threads;   /* 0 is one for each processor */
  gboolean portable; /* leaves AVX2 and F16C unused */
  PsRunProgressFunc progress;
  gpointer progress_data;
} PsRunOptions;

typedef struct PsMachine PsMachine;

/* Borrows the program. Takes time in tiles, and no memory for values. Fails with PS_ERROR_LIMIT if
 * the program is too large to simulate. */
PsMachine *ps_machine_new (const PsProgram *program, const PsRunOptions *options, GError **error);

/* The same, but every element is a 32-bit tag, and one kernel stands in for all. It loads and reads
 * tensors of floats whose bits are tags. The limits are those of a machine for values. */
PsMachine *ps_machine_new_for_tags (const PsProgram *program, const PsKernel *kernel,
                                    guint32 (*tag_constant) (float value),
                                    const PsRunOptions *options, GError **error);
void ps_machine_free (PsMachine *machine);

/* A machine resolves a step's addresses and allocates its variables when it gets there, and frees
 * both after their last use. This does all of that at once and keeps it, so that a pass can be
 * repeated, and timed without it. */
gboolean ps_machine_reserve (PsMachine *machine, GError **error);

/* Puts PS_TENSOR_INPUT or PS_TENSOR_GRAD_OUTPUT on the tiles, before the pass that reads it. The
 * tensor has the shape and type that the program gives it. */
gboolean ps_machine_load (PsMachine *machine, PsTensorId id, const PsTensor *tensor,
                          GError **error);

/* Forward comes first. */
gboolean ps_machine_run_pass (PsMachine *machine, PsPassId pass, GCancellable *cancellable,
                              GError **error);

/* Collects PS_TENSOR_OUTPUT or PS_TENSOR_GRAD_INPUT after its pass. An element that nothing
 * computed is poison. */
PsTensor *ps_machine_read (PsMachine *machine, PsTensorId id, GError **error);

/* Whether this processor runs the AVX2 and F16C kernels. */
gboolean ps_machine_has_avx2 (void);

static inline PsTensorId
ps_pass_source_tensor (PsPassId pass)
{
  return pass == PS_PASS_FWD ? PS_TENSOR_INPUT : PS_TENSOR_GRAD_OUTPUT;
}

static inline PsTensorId
ps_pass_result_tensor (PsPassId pass)
{
  return pass == PS_PASS_FWD ? PS_TENSOR_OUTPUT : PS_TENSOR_GRAD_INPUT;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsMachine, ps_machine_free)
