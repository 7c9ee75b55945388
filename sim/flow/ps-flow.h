/* One pass of a program as a film: scenes, each of some frames, that follow one tile. Transfers are
 * the program's, and values are what the simulator's kernels leave in that tile's buffers. A flow
 * holds no words and no geometry. It is immutable and reference counted. */

#pragma once

#include "sim/execute/ps-stepper.h"
#include "sim/timing/ps-timing.h"
#include "sim/trace/ps-selection.h"
#include "sim/verify/ps-run.h"

typedef enum
{
  PS_FLOW_CHIP,      /* tiles, their memory and workers, and the exchange between them */
  PS_FLOW_REST,      /* where the pass's source lies before anything moves */
  PS_FLOW_SYNC,      /* the wait before bytes leave a tile */
  PS_FLOW_EXCHANGE,  /* all transfers, then a frame for each tile that supplies the followed one */
  PS_FLOW_REARRANGE, /* the same, for a copy into another layout */
  PS_FLOW_PADDING,   /* a frame for each window, as in the next two */
  PS_FLOW_HOLES,     /* that a stride leaves in the gradient */
  PS_FLOW_WEIGHTS,   /* of the convolution */
  PS_FLOW_WORKERS,   /* a frame for each worker, as its outputs are dealt */
  PS_FLOW_LANES,     /* a frame for each tap of one output, in all channels of its group */
  PS_FLOW_COMPUTE,   /* a frame for each of the stepper's actions, as in the next two */
  PS_FLOW_REDUCE,    /* one round */
  PS_FLOW_ELEMENTWISE, /* zeroing, casting, scaling or dividing */
  PS_FLOW_RESULT,      /* where the pass's result lies */
} PsFlowKind;
#define PS_N_FLOW_KINDS (PS_FLOW_RESULT + 1)

/* On a target of no more tiles, an exchange's sheet says what every tile receives. */
#define PS_FLOW_FEW_TILES 8

typedef enum
{
  PS_FLOW_CELL_ELSEWHERE, /* an element that takes no part in the scene */
  PS_FLOW_CELL_ELEMENT,
  PS_FLOW_CELL_CONSTANT, /* a weight, or a zero in a padding channel */
  PS_FLOW_CELL_PADDING,  /* these two are in no tile's memory */
  PS_FLOW_CELL_HOLE,
  PS_FLOW_CELL_BLANK, /* fills out a list */
} PsFlowCellKind;

typedef struct
{
  PsFlowCellKind kind;
  PsElement element; /* of the first two kinds */
  gboolean has_value;
  float value;
  guint32 owner;    /* the tile that it lies on or comes from, or its worker; may be PS_NONE */
  guint32 row;      /* of the worklist, in PS_FLOW_WORKERS */
  guint32 readers;  /* a bit for each tile that receives it; see PS_FLOW_FEW_TILES */
  gboolean is_held; /* by the followed tile, at `offset` in its buffer */
  guint64 offset;
} PsFlowCell;

/* A grid of cells, row by row. A *plane* is one channel of a tensor over its last two field
 * dimensions, or part of that; any other sheet lists a buffer. */
typedef struct
{
  PsTensorId tensor;
  gboolean is_plane;
  gboolean is_by_channel; /* a list with a channel in each row */
  gboolean is_partial;    /* it holds partial results of a reduction */
  gboolean is_whole;      /* nothing was left out for lack of room */
  guint n_rows;           /* both 0 for a sheet that the scene does not use */
  guint n_columns;
  PsFlowCell *cells;
} PsFlowSheet;

typedef enum
{
  PS_FLOW_SOURCE,
  PS_FLOW_TARGET,
  PS_FLOW_EXTRA, /* the weights, or the lanes before their tap */
} PsFlowSheetId;
#define PS_N_FLOW_SHEETS 3

typedef enum
{
  PS_FLOW_MARK_NONE,
  PS_FLOW_MARK_TOUCHED, /* read or written in the frame */
  PS_FLOW_MARK_CURRENT, /* and part of the frame's sum */
  PS_FLOW_MARK_FINAL,   /* a result that no later frame changes */
} PsFlowMark;

#define PS_FLOW_MAX_TERMS 4

/* What a frame does to one element. */
typedef struct
{
  gboolean is_set;
  gboolean is_element; /* not a padding channel */
  PsElement element;
  PsActionKind kind;
  guint64 n_terms;
  float terms[PS_FLOW_MAX_TERMS]; /* the first of them */
  float factor;                   /* a scale, a weight or a divisor */
  float like_in;
  float like_out;
  float before;
  float after;
} PsFlowSum;

typedef struct
{
  guint32 source;  /* the tile that supplies `n_bytes`; PS_NONE for all at once */
  guint64 n_bytes; /* likewise only in an exchange */
  guint32 worker;  /* may be PS_NONE */
  guint64 n_done;  /* of the stepper's actions, after the frame */
  guint64 n_taps;  /* of an entry; or the positions of a window that hold data */
  PsFlowSum sum;
  guint8 *marks[PS_N_FLOW_SHEETS]; /* of PsFlowMark, for each cell; or NULL */
  float *values[PS_N_FLOW_SHEETS]; /* after the frame, in place of the cells' own; or NULL */
} PsFlowFrame;

typedef struct
{
  PsFlowKind kind;
  guint ordinal;          /* counts the scenes of its kind, from 1 */
  guint32 step;           /* of the program; PS_NONE in the first two scenes and the last */
  guint32 tile;           /* the followed one */
  const PsVertex *vertex; /* that runs on it, or that the exchange supplies; may be NULL */
  guint64 n_actions;      /* of that vertex's stepper */
  guint64 *tile_bytes;    /* for each tile: what it holds at rest, or receives; or NULL */
  PsFlowSheet sheets[PS_N_FLOW_SHEETS];
  guint first_frame; /* in the flow's count */
  guint n_frames;    /* at least 1 */
  PsFlowFrame *frames;
} PsFlowScene;

typedef struct
{
  PsTiming *timing;
  PsPassId pass;
  gboolean has_values;
  guint n_scenes;
  PsFlowScene *scenes;
  guint n_frames;
} PsFlow;

/* Follows the selected element or else tile, and by default the tile that receives most. `run` is
 * of the timing's plan and lends its data. If it is NULL, the scenes that show arithmetic are left
 * out. Fails as a stepper does. */
PsFlow *ps_flow_new (const PsTiming *timing, const PsSelection *selection, const PsRun *run,
                     GCancellable *cancellable, GError **error);
PsFlow *ps_flow_ref (const PsFlow *flow);
void ps_flow_unref (PsFlow *flow);

/* The scene of a frame, which counts through the whole flow. */
const PsFlowScene *ps_flow_get_scene_at (const PsFlow *flow, guint frame);

/* A scene's stable name is its kind's, such as "exchange", and "exchange-2" for the next of that
 * kind. NULL if the flow has none of that name. */
const PsFlowScene *ps_flow_find_scene (const PsFlow *flow, const char *name);
char *ps_flow_scene_dup_name (const PsFlowScene *scene);
const char *ps_flow_kind_to_string (PsFlowKind kind);

/* The frame, in the flow's count, that best stands for a scene in a still picture. */
guint ps_flow_scene_get_poster (const PsFlowScene *scene);

static inline guint
ps_flow_sheet_count_cells (const PsFlowSheet *sheet)
{
  return sheet->n_rows * sheet->n_columns;
}

static inline gboolean
ps_flow_cell_is_element (const PsFlowCell *cell)
{
  return cell->kind == PS_FLOW_CELL_ELEMENT || cell->kind == PS_FLOW_CELL_ELSEWHERE;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsFlow, ps_flow_unref)
