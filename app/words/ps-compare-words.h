/* Translated words for a comparison. The caller frees each result. */

#pragma once

#include "sim/analysis/ps-compare.h"

/* "stride: 2,2 → 1,1" */
char *ps_key_change_describe (const PsKeyChange *change);

/* One sentence, which names the pass or stage. */
char *ps_plan_change_describe (const PsPlanChange *change);
/* A sentence that names the rules in a mask with a bit for each PsRule, or NULL for none. */
char *ps_describe_changed_rules (guint32 rules);

/* "+12.5%", "−3.0%" or "no change". */
char *ps_figure_change_format (PsFigureChange change);

/* A sentence on the simulated cycles of both sides. */
char *ps_describe_cycle_change (PsFigureChange cycles);

/* One line on what an edit changed in the plan and what that cost, or that nothing changed. */
char *ps_comparison_summarise (const PsComparison *comparison);
/* The same, and whether a recipe is wrong. It runs the proof, so not for the main thread. */
char *ps_comparison_conclude (const PsComparison *comparison);
