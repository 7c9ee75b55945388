/* A step's vertices, grouped by the state that they share. A thousand vertices have a handful of
 * states, so whatever depends on the state alone is worked out once a group. */

#pragma once

#include "engine/program/ps-program.h"

typedef struct
{
  guint32 first; /* its first vertex, counted from the step's first */
  guint32 n_vertices;
} PsVertexGroup;

/* An array of PsVertexGroup that covers each vertex once. A state may have several groups.
 * Vertices without a state are grouped by their sizes. */
GArray *ps_vertex_groups_new (const PsProgram *program, guint32 step);
