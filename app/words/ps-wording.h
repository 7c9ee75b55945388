/* The engine's values and records as translated words, so that window, terminal, reports and
 * lessons say the same thing. All of it is plain text, never markup.
 *
 * `ps_word_…` returns a short phrase by value. Its `str` lasts to the end of the full expression,
 * so `g_print ("%s", ps_word_count (n).str)` needs no freeing; to keep it longer, keep the PsWord.
 * `ps_name_…` and `ps_purpose_…` lend a static string. `ps_describe_…` returns a new one. */

#pragma once

#include "engine/plan/ps-plan.h"
#include "engine/search/ps-ranking.h"

typedef struct
{
  char str[200];
} PsWord;

/* Cuts off what does not fit. */
PsWord ps_word_printf (const char *format, ...) G_GNUC_PRINTF (1, 2);

/* Numbers. Separators follow the language of the messages. */

PsWord ps_word_count (guint64 count);                  /* 4,287 */
PsWord ps_word_integer (gint64 value);                 /* −35 */
PsWord ps_word_change (gint64 change);                 /* +1,200 or −35 or 0 */
PsWord ps_word_decimal (double value, guint n_places); /* 1,042.6 */
PsWord ps_word_power (double value, guint n_places);   /* 4.3e-04 */
PsWord ps_word_value (double value);                   /* a tensor's: 0.1235, 65,504, NaN */
PsWord ps_word_percent (double fraction);              /* 98%, or 0.4% where it is small */
PsWord ps_word_bytes (guint64 size_bytes);             /* 512 B, 16.4 KiB, 3.1 MiB */
PsWord ps_word_cycles (guint64 cycles);                /* 4,287 cycles */
PsWord ps_word_tiles (guint64 n_tiles);                /* 1,444 tiles */

/* Shapes. */

PsWord ps_word_sizes (const guint64 *sizes, guint n_sizes); /* 112×112 */
PsWord ps_word_shape (const PsShape *shape);                /* 1×64×112×112, as N, C, field */
PsWord ps_word_element (const PsElement *element, guint n_dims); /* [0, 3, 17, 5], likewise */
PsWord ps_word_dim (gint dim, guint n_dims);        /* height; PS_DIM_BATCH gives batch */
PsWord ps_word_split (PsSplit split, guint n_dims); /* channel groups, batch, height */
/* groups of 16; parts: channels 4, batch 1, field 19×19 */
PsWord ps_word_partition (const PsPartition *partition, guint n_dims);
/* Max pool 3×3, stride 2×2, on 1×64×112×112 half */
PsWord ps_word_problem (const PsProblem *problem);

/* Names, capitalised as labels. */

const char *ps_name_pool_type (PsPoolType type);
const char *ps_name_pass (PsPassId pass);
const char *ps_name_role (PsRole role);
const char *ps_name_method (PsMethod method);
const char *ps_name_figure_kind (PsFigureKind kind);
const char *ps_name_rule (PsRule rule);
const char *ps_name_term (PsTerm term);
const char *ps_name_view (gboolean use_grouped_width); /* Narrow or Wide */
const char *ps_name_codelet (PsCodelet codelet);       /* what it does, not its identifier */
const char *ps_name_step_kind (PsStepKind kind);

/* What something is for, in a sentence or two. */

const char *ps_purpose_method (PsMethod method);
const char *ps_purpose_figure_kind (PsFigureKind kind);
const char *ps_purpose_rule (PsRule rule);

/* Records. */

/* A clause that is true of the plan, whether or not the condition holds, with no capital or full
 * stop: "height 113 is not a multiple of stride 2". `n_dims` is that of the decision's shapes. */
char *ps_describe_condition (const PsCondition *condition, guint n_dims);
/* One sentence: what the rule changed, or the conditions that stopped it. */
char *ps_describe_decision (const PsDecision *decision);
/* What the 4/3 rule did, with both costs and the limit, or why there was no second search. */
char *ps_describe_four_thirds (const PsChoice *choice);
char *ps_describe_why_not (const PsWhyNot *why_not);
