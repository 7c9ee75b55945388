/* The presets themselves. Private to ps-presets.c. */

#pragma once

#include "app/sources/ps-presets.h"

struct PsPreset
{
  const char *id;
  const char *group; /* this and the next two are marked for translation, unless they are names */
  const char *title;
  const char *description;
  const char *settings; /* KEY=VALUE, separated by spaces, with the field first */
};

extern const PsPreset ps_presets_table[];
extern const guint ps_presets_table_length;
