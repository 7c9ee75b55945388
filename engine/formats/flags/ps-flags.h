/* The flags of PopLibs' pooling_layer tool, and `--set KEY=VALUE` for any other key. They are
 * collected first and applied later, to the defaults or to each layer of a file. */

#pragma once

#include "engine/problem/ps-problem-keys.h"

typedef struct
{
  /* By key, then the text for all dimensions followed by that for each one. NULL if not given. */
  char *values[PS_N_KEYS][1 + PS_MAX_DIMS];
  char *recipe;       /* as ps_recipe_from_string() takes it */
  char *pin;          /* the JSON of the key `pin`, or "" for none */
  gboolean pads_same; /* the ends that `values` leaves out get what keeps a stride-1 field's size */
  gboolean has_phase;
  PsPhase phase;
} PsFlags;

/* Reads the flag at the start of `words`, which ends with NULL. `n_used` is the number of words
 * that it took: 0 if it is not one of these flags. */
gboolean ps_flags_take (PsFlags *flags, const char *const *words, guint *n_used, GError **error);

/* For other options in the same style: whether `word` is `--name` or `--name=…`. */
gboolean ps_flags_word_is (const char *word, const char *name);

/* The value of `--name=value`, which uses 1 word, or of `--name value`, which uses 2. */
const char *ps_flags_take_value (const char *const *words, guint *n_used, GError **error);

/* Whether `word` is an option whose hyphens a word processor made into a long dash. */
gboolean ps_flags_word_has_long_dash (const char *word);

/* The error for a word that nobody took. It offers the nearest of these flags and of `others`,
 * which are names without dashes and end with NULL. */
void ps_flags_refuse (const char *word, const char *const *others, GError **error);

gboolean ps_flags_has (const PsFlags *flags, PsKey key);
gboolean ps_flags_change_problem (const PsFlags *flags);

/* Those of `later` win. */
void ps_flags_merge (PsFlags *flags, const PsFlags *later);

/* Does not validate. */
gboolean ps_flags_apply (const PsFlags *flags, PsProblem *problem, GError **error);

void ps_flags_clear (PsFlags *flags);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PsFlags, ps_flags_clear)
