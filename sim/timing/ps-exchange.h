/* The cycles of a step that moves data. docs/cycle-model.md gives the rules. */

#pragma once

#include "sim/timing/ps-program-timing.h"

/* Sets the step's bytes and sync, and each tile's share of it. `timed` starts as zeros, with its
 * tiles allocated. Every transfer is visited once. */
void ps_time_moves (const PsProgram *program, const PsStep *step, PsStepTiming *timed);
