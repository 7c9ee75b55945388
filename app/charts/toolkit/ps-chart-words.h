/* The phrases that several charts put in their titles and tooltips. */

#pragma once

#include "engine/plan/ps-plan.h"

/* "Forward: Timeline" */
char *ps_chart_title_in (const char *scope, const char *subject);
/* "Compute · Vertex cycles" */
char *ps_chart_label_with_kind (const char *label, PsFigureKind kind);

/* The first line of a tile's tooltip. */
GString *ps_chart_name_tile (const PsTarget *target, guint tile, gboolean idle);
/* The first line of an element's tooltip. */
GString *ps_chart_name_element (PsTensorId tensor, const PsElement *element, guint n_dims);
/* Adds the line "label: figure". */
void ps_chart_append_figure (GString *text, const char *label, const char *figure);

/* A partition's tooltip: its splits, then the estimate and its terms. */
GString *ps_chart_describe_candidate (const PsCandidate *candidate, guint n_dims);
