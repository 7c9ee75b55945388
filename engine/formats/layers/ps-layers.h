/* The pooling layers that a source holds, in its own order. A reader fills the list; after that it
 * does not change, so threads can share it. Its sentences are worded when they are shown. */

#pragma once

#include "engine/problem/ps-problem.h"
#include "engine/ps-message.h"

#define PS_MAX_LAYERS 50000

typedef enum
{
  PS_SOURCE_PROBLEM,
  PS_SOURCE_RESULT, /* or a report: it holds a problem, but must not be saved over with one */
  PS_SOURCE_LINES,  /* JSON Lines, a JSON list, or several commands */
  PS_SOURCE_FLAGS,  /* or a pasted command line */
  PS_SOURCE_PRESET,
  PS_SOURCE_ONNX,
  PS_SOURCE_LOG,
} PsSourceKind;

typedef enum
{
  PS_AGREEMENT_UNKNOWN, /* our plan has no such stage, or there is no plan */
  PS_AGREEMENT_DIFFERS,
  PS_AGREEMENT_TIE,  /* another partition, at the same cost */
  PS_AGREEMENT_SAME, /* the same partition and cost */
} PsAgreement;

/* A plan that PopLibs printed. Both cycle figures are planner estimates. */
typedef struct
{
  PsRole role;
  guint64 cycles;
  PsPartition partition; /* ready to pin: its view is inferred */

  PsAgreement agreement; /* with ours, for the layer's problem as loaded */
  guint64 our_cycles;
  PsPartition our_partition;
} PsLoggedPlan;

typedef struct PsLayer
{
  char *node; /* UTF-8; may be empty */
  char *op;   /* "MaxPool" and so on for a model, else the pooling type */
  gsize line; /* in JSON Lines or a log, from 1; else 0 */

  /* Of gint64: [N, C, field…]. Empty if unknown. */
  GArray *input_shape;
  GArray *output_shape;

  /* Once a source is loaded, `unsupported` is NULL exactly if `problem` is valid. */
  PsMessage *unsupported;
  PsProblem problem;
  gboolean has_problem; /* it is filled in, valid or not, so flags may yet make it plannable */
  gboolean needs_dtype; /* its element type is neither half nor float */

  /* Where it stands in a model. In other sources these are NULL and 0. */
  const struct PsLayer *feeder; /* the earlier layer whose output it reads directly, or NULL */
  const struct PsLayer *origin; /* one whose output it reads through activations, or NULL */
  guint input_id;               /* from 1; layers that read the same tensor have the same one */

  PsMessages notes; /* what was assumed or left out */

  guint n_logged;
  PsLoggedPlan logged[PS_N_ROLES];
  gboolean has_logged_choice;
  guint64 logged_pooling_cycles;
  guint64 logged_convolution_cycles;
} PsLayer;

/* A node that looks like pooling but is not planned. */
typedef struct
{
  char *node;
  char *op;
  PsMessage *reason;
} PsSkippedNode;

/* A dimension that a model names instead of fixing, and the size that was used for it. */
typedef struct
{
  char *name;
  guint64 value;    /* 0 if it has none */
  gboolean assumed; /* the user did not set it */
} PsSymbolicDim;

typedef struct
{
  PsSourceKind kind;
  char *name; /* the file's, for messages; NULL if there is no file */
  PsPhase phase;
  GPtrArray *layers;  /* of PsLayer */
  GPtrArray *skipped; /* of PsSkippedNode */
  GPtrArray *dims;    /* of PsSymbolicDim */
  PsMessages notes;   /* about the whole source */

  GHashTable *weight_files; /* the set of a model's external files, by paths relative to it */
} PsLayers;

PsLayers *ps_layers_new (PsSourceKind kind);
PsLayers *ps_layers_ref (const PsLayers *layers);
void ps_layers_unref (PsLayers *layers);

static inline PsLayer *
ps_layers_get (const PsLayers *layers, guint index)
{
  return g_ptr_array_index (layers->layers, index);
}

/* Whether it stands for a whole model, even if that has one layer or none. */
static inline gboolean
ps_layers_is_list (const PsLayers *layers)
{
  return layers->kind == PS_SOURCE_ONNX || layers->kind == PS_SOURCE_LOG
         || layers->layers->len != 1;
}

/* By node name, or else by index from 0. */
gboolean ps_layers_find (const PsLayers *layers, const char *name_or_index, guint *index,
                         GError **error);

/* Whether PopART would remove the layer, so that it costs nothing: it is a model's, and `problem`,
 * which is its own or an edit of it, copies each element to where it was. */
gboolean ps_layer_is_removed (const PsLayer *layer, const PsProblem *problem);

/* The layer's problem, with each logged plan as the pin of its stage. */
PsProblem ps_layer_pin_logged (const PsLayer *layer);

/* For readers. Strings are copied and made valid UTF-8. A format is as for ps_message_new(). */

/* These three fail past PS_MAX_LAYERS. */
gboolean ps_layers_check_count (guint n_layers, GError **error);
PsLayer *ps_layers_add (PsLayers *layers, const char *node, const char *op, GError **error);
/* A layer with the problem that was read, or an unsupported one if reading it gave `fault`. */
gboolean ps_layers_add_read (PsLayers *layers, const PsProblem *problem, const GError *fault,
                             gsize line, GError **error);
void ps_layers_skip (PsLayers *layers, const char *node, const char *op, const char *format, ...)
    G_GNUC_PRINTF (4, 5);
void ps_layers_add_dim (PsLayers *layers, const char *name, guint64 value, gboolean assumed);
void ps_layers_add_note (PsLayers *layers, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Validates the problem and sets the shapes from it; an invalid one makes the layer unsupported,
 * with the reason. A problem with no name takes the node's. */
void ps_layer_set_problem (PsLayer *layer, const PsProblem *problem);
void ps_layer_set_unsupported (PsLayer *layer, const char *format, ...) G_GNUC_PRINTF (2, 3);
void ps_layer_refuse (PsLayer *layer, const GError *error); /* unsupported, for that reason */

/* After ps_layer_set_problem(): unsupported, with an offer of --data-type, until that is given. */
void ps_layer_set_foreign_dtype (PsLayer *layer, const char *type_name);
void ps_layer_add_note (PsLayer *layer, const char *format, ...) G_GNUC_PRINTF (2, 3);

const char *ps_source_kind_to_string (PsSourceKind kind);
const char *ps_agreement_to_string (PsAgreement agreement);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsLayers, ps_layers_unref)
