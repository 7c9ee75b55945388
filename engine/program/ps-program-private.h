/* What a program keeps so that it can answer for single elements and blocks. */

#pragma once

#include "engine/layout/ps-traffic.h"
#include "engine/program/ps-divisors.h"
#include "engine/program/ps-program.h"

typedef struct
{
  const PsLayout *layout; /* NULL for a constant that is `value` throughout */
  float value;
  PsFetch *fetch;      /* of the moves that fill it, if any */
  guint32 fill;        /* the buffer that those moves take a lens's fill from */
  PsDivisors divisors; /* a constant with a layout holds their reciprocals */
} PsVariableMap;

struct PsProgramLayout
{
  GArray *maps;       /* of PsVariableMap, by variable */
  GPtrArray *layouts; /* owns those of the maps */
  GPtrArray *states;  /* of each stage, the array that owns its vertex states */
  guint32 zeros[2];   /* by PsDType, the buffer that padding channels come from */
  const PsLayout *tensors[PS_MAX_TENSORS]; /* of its variable, or a lens on that */
};

static inline PsVariableMap *
ps_program_get_map (const PsProgram *program, guint32 variable)
{
  return &g_array_index (program->layout->maps, PsVariableMap, variable);
}

void ps_program_clear (PsProgram *program);

/* The cycles of a vertex without a worklist, whose other fields are set. */
guint64 ps_dense_vertex_cycles (const PsProgram *program, const PsVertex *vertex);
