/* What the files that make a flow's scenes share. */

#pragma once

#include "sim/flow/ps-flow.h"
#include "sim/trace/ps-inspect.h"

typedef struct
{
  const PsTiming *timing;
  const PsPlan *plan;
  const PsProgram *program;
  const PsRun *run; /* may be NULL */
  PsSelection selection;
  GPtrArray *scenes;
  GHashTable *steppers; /* by vertex */
  GCancellable *cancellable;
  GError *error; /* the first; after it there are no more steppers */
} PsFlowMaker;

/* The vertex that a step's scenes follow, and one element that it writes. */
typedef struct
{
  guint32 step;
  const PsVertex *vertex;
  PsElement element;
} PsFlowFocus;

PsFlowFocus ps_flow_maker_focus (const PsFlowMaker *maker, guint32 step);
/* Lent, at any position. NULL without a run, or after an error. */
PsStepper *ps_flow_maker_get_stepper (PsFlowMaker *maker, const PsVertex *vertex);
PsFlowScene *ps_flow_maker_add_scene (PsFlowMaker *maker, PsFlowKind kind, guint32 step,
                                      guint32 tile);
/* Lent until the scene's next frame is added. */
PsFlowFrame *ps_flow_scene_add_frame (PsFlowScene *scene);

/* The scenes, in ps-flow-moves.c, ps-flow-windows.c and ps-flow-work.c. */

void ps_flow_add_rest (PsFlowMaker *maker, PsFlowKind kind, PsTensorId tensor,
                       const PsFlowFocus *focus);
void ps_flow_add_moves (PsFlowMaker *maker, guint32 index);
void ps_flow_add_windows (PsFlowMaker *maker, const PsFlowFocus *focus);
void ps_flow_add_work (PsFlowMaker *maker, const PsFlowFocus *focus);

/* Sheets. */

/* Part of a plane. A field of one dimension has one row. */
typedef struct
{
  PsTensorId tensor;
  guint n_dims;
  PsElement corner;  /* the top left element */
  guint64 counts[2]; /* of rows and of columns */
} PsFlowPatch;

/* The field dimension of a plane's rows (0) or columns (1). FALSE if there is none. */
static inline gboolean
ps_flow_side_get_dim (guint side, guint n_dims, guint *dim)
{
  *dim = n_dims + side - 2;
  return n_dims + side >= 2;
}

/* At most `most` rows and columns around an element: of those that a buffer holds, or for PS_NONE
 * of the whole tensor. */
PsFlowPatch ps_flow_patch_around (const PsPlan *plan, PsTensorId tensor, const PsElement *element,
                                  guint32 buffer, const guint64 most[2]);
/* An element of `to` in the middle of those that `element` is tied to, or else its first. */
PsElement ps_flow_find_tied (const PsPlan *plan, PsTensorId from, const PsElement *element,
                             PsTensorId to);

/* With blank cells. */
void ps_flow_sheet_init (PsFlowSheet *sheet, PsTensorId tensor, guint n_rows, guint n_columns);
/* With cells that are elsewhere. */
void ps_flow_sheet_init_plane (PsFlowSheet *sheet, const PsPlan *plan, const PsFlowPatch *patch);
/* Finds the cells of a plane that the followed tile's buffer holds. */
void ps_flow_sheet_bind (PsFlowSheet *sheet, const PsProgram *program, guint32 buffer);
void ps_flow_cell_bind (PsFlowCell *cell, const PsProgram *program, guint32 buffer, guint64 offset);
/* Gives their values to the cells that an operand of the stepper's vertex holds: any vertex for a
 * plane, and the followed one for a list. */
void ps_flow_sheet_read (PsFlowSheet *sheet, const PsProgram *program, const PsVertex *vertex,
                         const PsStepper *stepper, PsOperand operand);

/* Lists a reduction's first outputs, and in rows beside them the terms of each; a broadcast
 * likewise; or for another vertex without a state, its first outputs and what each is made from. */
void ps_flow_list_operands (const PsPlan *plan, const PsVertex *vertex, const PsStepper *stepper,
                            PsFlowSheet *in, PsFlowSheet *out);
