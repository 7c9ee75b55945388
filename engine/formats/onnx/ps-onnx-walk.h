/* Visits a model's nodes in order, inferring the shape of every tensor on the way. Calls of the
 * model's own functions are followed, and subgraphs are entered. */

#pragma once

#include <gio/gio.h>

#include "engine/formats/onnx/ps-onnx-call.h"
#include "engine/formats/onnx/ps-onnx-symbols.h"

#define PS_ONNX_MAX_TENSORS 150000 /* counting a function's again at each call */

/* `owner` is the innermost node around this one that decides how often it runs, or NULL. The
 * visitor may fail `call`
 * without affecting the walk, which it ends by returning FALSE with an error. */
typedef gboolean (*PsOnnxVisitor) (PsOnnxCall *call, const PsOnnxCall *owner, gpointer user_data,
                                   GError **error);

gboolean ps_onnx_walk (const Onnx__Model *model, const PsOnnxSymbols *symbols, PsOnnxVisitor visit,
                       gpointer user_data, GCancellable *cancellable, GError **error);

/* Of the default domain; 0 if the model names none. */
gint64 ps_onnx_model_get_opset (const Onnx__Model *model);

/* For ps-onnx-control.c: the place where a node stands, and a run of one of its subgraphs. */

typedef struct _PsOnnxScope PsOnnxScope;

typedef struct
{
  const PsOnnxCall *owner;   /* NULL if the subgraph runs exactly once */
  const PsOnnxValue *inputs; /* any further ones have their declared shapes */
  gsize n_inputs;
  /* Only for the shapes: nothing is visited, and the work has a limit of its own. */
  gboolean is_replay;
} PsOnnxRun;

/* Returns the graph's outputs, to be freed. */
PsOnnxValue *ps_onnx_scope_run (const PsOnnxScope *scope, const Onnx__Graph *graph,
                                const PsOnnxRun *run, GError **error);
