/* Pooling layers of well-known networks, and small ones for teaching. They are compiled in. */

#pragma once

#include "engine/problem/ps-problem.h"

#define PS_DEFAULT_PRESET "resnet50-stem"

typedef struct PsPreset PsPreset;

/* In the order to show them; those of one group are adjacent. */
guint ps_presets_count (void);
const PsPreset *ps_presets_get (guint index);

/* Ignores letter case. The error offers the nearest name. */
const PsPreset *ps_presets_find (const char *id, GError **error);

const char *ps_preset_get_id (const PsPreset *preset);

/* These three are translated. */
const char *ps_preset_get_group (const PsPreset *preset); /* the network, or "Teaching" */
const char *ps_preset_get_title (const PsPreset *preset); /* stands alone: "ResNet-50 stem" */
const char *ps_preset_get_description (const PsPreset *preset);

/* Valid, and named by the title. */
PsProblem ps_preset_get_problem (const PsPreset *preset);

/* Whether every word of `query` is in the id, group, title, description, types or shapes. */
gboolean ps_preset_matches (const PsPreset *preset, const char *query);
