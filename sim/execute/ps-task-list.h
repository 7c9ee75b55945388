/* One step of a program with its addresses resolved and checked: a task for each move or vertex.
 * Tasks are independent of one another, so threads can share them out. */

#pragma once

#include "sim/execute/ps-storage.h"

#include <gio/gio.h>

typedef struct PsTaskList PsTaskList;

/* Allocates the variables that the step touches. Fails on a fault. */
PsTaskList *ps_task_list_new (PsStorage *storage, guint32 step, GError **error);
void ps_task_list_free (PsTaskList *list);

guint64 ps_task_list_count_tasks (const PsTaskList *list);
guint64 ps_task_list_count_elements (const PsTaskList *list); /* a measure of the work */
guint64 ps_task_list_scratch_bytes (const PsTaskList *list);  /* for each thread */

void ps_task_list_run (const PsTaskList *list, PsSpan tasks, guint8 *scratch,
                       GCancellable *cancellable);

/* A call on the buffers that are in memory, with no partials. */
PsCall ps_call_bind (const PsStorage *storage, const PsVertex *vertex, const PsTapList *taps);

/* What the vertex needs for `partials`; usually 0. */
guint64 ps_vertex_partials_bytes (const PsProgram *program, const PsVertex *vertex);

/* For its partials and its streamed operands. */
guint64 ps_vertex_scratch_bytes (const PsStorage *storage, const PsVertex *vertex);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsTaskList, ps_task_list_free)
