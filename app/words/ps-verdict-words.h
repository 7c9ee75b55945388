/* Translated words for the verdict on a pass: its structure, and how its values compare with the
 * reference. */

#pragma once

#include "sim/verify/ps-run.h"

const char *ps_name_grade (PsGrade grade); /* Verified, Imprecise, Failed */

/* A few sentences on a pass that was checked. Under a flaw, each wrong tap has a line of its own.
 */
GStrv ps_verdict_describe (const PsRun *run, PsPassId pass);

/* The lines on a flaw alone, which need no run. */
GStrv ps_flaw_describe (const PsPlan *plan, const PsFlaw *flaw);
