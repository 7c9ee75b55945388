/* A pass as lines of pseudo-code, at each level from the problem down to one tile. Every line says
 * what it touches, so that lines at different levels, and the selection, can find each other.
 *
 * Code is the same in every language. Notes are translated. */

#pragma once

#include "sim/timing/ps-timing.h"
#include "sim/trace/ps-selection.h"

typedef enum
{
  PS_LEVEL_PROBLEM, /* the layer as a loop nest */
  PS_LEVEL_RECIPE,
  PS_LEVEL_STAGES,   /* what each rule changed, and the loop nest on the tiles */
  PS_LEVEL_STEPS,    /* the program, with bytes and cycles */
  PS_LEVEL_TILE,     /* one tile's transfers and worklists */
  PS_LEVEL_CODELETS, /* the loops that run them */
} PsLevel;
#define PS_N_LEVELS (PS_LEVEL_CODELETS + 1)

/* What a line does in its loop nest, whatever the level. */
typedef enum
{
  PS_PART_OUTPUTS, /* goes over the outputs, or shares them out */
  PS_PART_FETCH,
  PS_PART_BEGIN,
  PS_PART_WINDOW, /* goes over one output's taps */
  PS_PART_TAP,
  PS_PART_FINISH,
} PsPart;

/* The ways to narrow down a place in a pass. */
typedef enum
{
  PS_TOUCH_RECIPE_STEP,
  PS_TOUCH_STAGE, /* among the pass's */
  PS_TOUCH_STEP,  /* among the program's */
  PS_TOUCH_PEER,  /* the other tile of a transfer */
  PS_TOUCH_WORKER,
  PS_TOUCH_ENTRIES,
  PS_TOUCH_PART,
} PsTouchKey;
#define PS_N_TOUCH_KEYS (PS_TOUCH_PART + 1)

/* A range is empty where the key does not apply. Only entries come more than one at a time. */
typedef struct
{
  PsRange keys[PS_N_TOUCH_KEYS];
} PsTouch;

typedef enum
{
  PS_LINE_CODE,
  PS_LINE_REMOVED, /* by a rule; the line after it is what the rule left */
  PS_LINE_ADDED,
  PS_LINE_COMMENT, /* only a note */
} PsLineKind;

typedef struct
{
  PsLineKind kind;
  guint depth;
  char *code; /* either may be empty */
  char *note;
  PsTouch touch;

  /* The figures in the note, or 0. */
  guint64 n_bytes;
  guint64 cycles;
  PsFigureKind figure;
} PsLine;

typedef struct
{
  PsLevel level;
  PsPassId pass;
  guint32 tile;  /* PS_NONE above PS_LEVEL_TILE */
  GArray *lines; /* of PsLine */
} PsListing;

/* A worklist with more entries is given only as each worker's totals. */
#define PS_MAX_LISTED_ENTRIES 200000

/* The pass is one that the plan lowered, and `tile` matters only to the last two levels. A list of
 * peers, or of one worker's entries, is cut short after `max_items`. */
PsListing *ps_listing_new (const PsTiming *timing, PsLevel level, PsPassId pass, guint32 tile,
                           guint max_items);
void ps_listing_free (PsListing *listing);

static inline const PsLine *
ps_listing_get_line (const PsListing *listing, guint index)
{
  return &g_array_index (listing->lines, PsLine, index);
}

/* Indented, with a sign in the margin if a rule removed or added it. */
char *ps_line_dup_code (const PsLine *line);
/* One line of text for each line, with notes aligned after a "#". */
char *ps_listing_to_text (const PsListing *listing);

/* "Stages", or "Tile 14". */
char *ps_listing_dup_title (const PsListing *listing);
const char *ps_level_get_purpose (PsLevel level);
const char *ps_level_to_string (PsLevel level);

static inline gboolean
ps_level_is_of_tile (PsLevel level)
{
  return level == PS_LEVEL_TILE || level == PS_LEVEL_CODELETS;
}

/* Lines and the selection */

typedef enum
{
  PS_RELATION_NONE,
  PS_RELATION_WITHIN, /* the line is one of those that the place became */
  PS_RELATION_HOLDS,  /* the line is the place, or what it came from */
} PsRelation;

PsRelation ps_touch_relate (const PsTouch *line, const PsTouch *place);

/* PS_NONE where the key does not apply. */
guint32 ps_touch_get (const PsTouch *touch, PsTouchKey key);

/* The place that is selected. */
PsTouch ps_touch_of_selection (const PsSelection *selection, const PsPlan *plan);

/* Selects what a line of the selection's pass touches. A move stands for the vertices that it
 * feeds, and a line above the program for the main step of its stage or recipe step. */
void ps_listing_select_line (const PsListing *listing, guint index, const PsPlan *plan,
                             PsSelection *selection);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsListing, ps_listing_free)
