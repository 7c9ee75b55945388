/* The machine as the stepper uses it. */

#pragma once

#include "sim/execute/ps-machine.h"
#include "sim/execute/ps-storage.h"

/* Its passes run only what the vertex's operands depend on, and stop before the vertex's step. */
PsMachine *ps_machine_new_for_vertex (const PsProgram *program, const PsVertex *vertex,
                                      GError **error);

PsStorage *ps_machine_get_storage (PsMachine *machine);
