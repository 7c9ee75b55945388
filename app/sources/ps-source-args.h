/* SOURCE on the command line of either program: a file, "-" or --preset NAME, with --layer, --dim,
 * --pin-logged and the flags of pooling_layer; or those flags alone. */

#pragma once

#include "engine/formats/source/ps-source.h"
#include "engine/layout/ps-block.h"

typedef struct
{
  char *path; /* at most one of these two */
  char *preset;
  char *recipe_path; /* if --recipe named a file */
  char *layer;
  gboolean pin_logged;
  GHashTable *dims; /* these two as in PsSourceOptions; never NULL */
  GHashTable *spare_dims;
  PsFlags flags;
  GBytes *contents; /* as in PsSourceOptions */
} PsSourceArgs;

PsSourceArgs *ps_source_args_new (void);
void ps_source_args_free (PsSourceArgs *args);

/* Reads one source from all of `words`, which end with NULL and leave out the program's name. */
PsSourceArgs *ps_source_args_parse (const char *const *words, GError **error);

/* For a caller with options of its own: reads the argument at the start of `words`. `n_used` is 0
 * if it is an option that sources do not have. A second file or preset is an error. */
gboolean ps_source_args_take (PsSourceArgs *args, const char *const *words, guint *n_used,
                              GError **error);

/* The options that sources have besides flags, without dashes. */
extern const char *const ps_source_args_options[];

gboolean ps_source_args_word_is_path (const char *word);

/* Fails if there is a file or a preset already. */
gboolean ps_source_args_set_name (PsSourceArgs *args, const char *name, gboolean is_preset,
                                  GError **error);

/* Whether there is neither a file, a preset nor a flag that sets part of a problem. */
/* The sizes that `other` gives its symbolic dimensions serve `args` too, where it has them. */
void ps_source_args_offer_dims (PsSourceArgs *args, const PsSourceArgs *other);

gboolean ps_source_args_is_empty (const PsSourceArgs *args);

/* Loads every layer; give `layer` to ps_layers_find(). With no file or preset the flags apply to
 * the defaults, so they must include --field and --channels. */
PsLayers *ps_source_args_load (const PsSourceArgs *args, PsSourceProgress progress,
                               gpointer progress_data, GCancellable *cancellable, GError **error);

/* Reads the value of --step as an index into the problem's recipe; PS_NONE if `text` is NULL. */
gboolean ps_source_args_parse_step (const char *text, const PsProblem *problem, guint32 *step,
                                    GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsSourceArgs, ps_source_args_free)
