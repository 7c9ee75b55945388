/* What the levels share while they write their lines. */

#pragma once

#include "app/listing/ps-listing.h"
#include "app/words/ps-wording.h"

/* New lines take its depth and touch. A function that changes those works on a copy. */
typedef struct
{
  PsListing *listing;
  const PsTiming *timing;
  const PsPlan *plan;
  guint max_items;
  guint depth;
  PsTouch touch;
} PsLister;

/* `note` may be NULL. The line is lent until the next is added. */
PsLine *ps_lister_add (const PsLister *lister, const char *note, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
/* Wrapped over as many lines as it needs. */
void ps_lister_comment (const PsLister *lister, const char *text);

PsLister ps_lister_indent (PsLister lister);
PsLister ps_lister_touch (PsLister lister, PsTouchKey key, guint32 value); /* PS_NONE clears it */
PsLister ps_lister_touch_step (PsLister lister, guint32 step);

static inline PsLister
ps_lister_part (PsLister lister, PsPart part)
{
  return ps_lister_touch (lister, PS_TOUCH_PART, part);
}

/* Puts vertex or modelled cycles at the start of the note. */
void ps_line_set_cycles (PsLine *line, guint64 cycles, PsFigureKind figure);

PsTouch ps_touch_of_step (const PsProgram *program, guint32 step);

/* "output = MaxPooling(input_local)" */
char *ps_step_dup_code (const PsProgram *program, guint32 step);
PsWord ps_tensor_id_name (const PsProgram *program, PsTensorId tensor);

void ps_list_problem (PsLister lister);
void ps_list_recipe (PsLister lister);
void ps_list_stages (PsLister lister);
void ps_list_steps (PsLister lister);
void ps_list_tile (PsLister lister);
void ps_list_codelets (PsLister lister);
