/* The table of levels, and the keeping and printing of lines. */

#include "config.h"

#include "app/listing/ps-listing-private.h"

#include <glib/gi18n-lib.h>

#define INDENT 2
#define COMMENT_WIDTH 64
#define MAX_NOTE_COLUMN 48

static const struct
{
  const char *name;
  const char *label;
  const char *purpose;
  void (*list) (PsLister lister);
} levels[PS_N_LEVELS] = {
  [PS_LEVEL_PROBLEM] = { "problem", N_ ("Problem"), N_ ("What the layer computes."),
                         ps_list_problem },
  [PS_LEVEL_RECIPE] = { "recipe", N_ ("Recipe"),
                        N_ ("How: the calls that compute it. The start of the pass comes on top."),
                        ps_list_recipe },
  [PS_LEVEL_STAGES] = { "stages", N_ ("Stages"),
                        N_ ("What each rule changed, and how the loops are split over tiles."),
                        ps_list_stages },
  [PS_LEVEL_STEPS] = { "steps", N_ ("Steps"),
                       N_ ("The program. A step ends when its slowest tile does."), ps_list_steps },
  [PS_LEVEL_TILE] = { "tile", NULL, N_ ("What one tile receives, sends and computes."),
                      ps_list_tile },
  [PS_LEVEL_CODELETS] = { "codelets", N_ ("Codelets"),
                          N_ ("The loops that this tile’s workers run."), ps_list_codelets },
};

static void
line_clear (gpointer data)
{
  PsLine *line = data;

  g_free (line->code);
  g_free (line->note);
}

PsListing *
ps_listing_new (const PsTiming *timing, PsLevel level, PsPassId pass, guint32 tile, guint max_items)
{
  PsListing *listing = g_new (PsListing, 1);

  *listing = (PsListing){ level, pass, ps_level_is_of_tile (level) ? tile : PS_NONE,
                          g_array_new (FALSE, FALSE, sizeof (PsLine)) };
  g_array_set_clear_func (listing->lines, line_clear);
  levels[level].list ((PsLister){ listing, timing, timing->plan, max_items });

  return listing;
}

void
ps_listing_free (PsListing *listing)
{
  g_array_unref (listing->lines);
  g_free (listing);
}

PsLine *
ps_lister_add (const PsLister *lister, const char *note, const char *format, ...)
{
  GArray *lines = lister->listing->lines;
  PsLine line = { PS_LINE_CODE, lister->depth, NULL, g_strdup (note != NULL ? note : ""),
                  lister->touch };
  va_list args;

  va_start (args, format);
  line.code = g_strdup_vprintf (format, args);
  va_end (args);
  g_array_append_val (lines, line);

  return &g_array_index (lines, PsLine, lines->len - 1);
}

void
ps_lister_comment (const PsLister *lister, const char *text)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  g_autoptr (GString) line = g_string_new (NULL);

  for (GStrv word = words; *word != NULL; word++)
    {
      g_string_append_printf (line, "%s%s", line->len > 0 ? " " : "", *word);
      if (word[1] == NULL
          || g_utf8_strlen (line->str, -1) + g_utf8_strlen (word[1], -1) >= COMMENT_WIDTH)
        {
          ps_lister_add (lister, line->str, "%s", "")->kind = PS_LINE_COMMENT;
          g_string_truncate (line, 0);
        }
    }
}

PsLister
ps_lister_indent (PsLister lister)
{
  lister.depth++;
  return lister;
}

PsLister
ps_lister_touch (PsLister lister, PsTouchKey key, guint32 value)
{
  lister.touch.keys[key] = (PsRange){ value, value != PS_NONE };
  return lister;
}

PsLister
ps_lister_touch_step (PsLister lister, guint32 step)
{
  lister.touch = ps_touch_of_step (&lister.plan->program, step);
  return lister;
}

void
ps_line_set_cycles (PsLine *line, guint64 cycles, PsFigureKind figure)
{
  const PsWord text = ps_word_printf (
      figure == PS_FIGURE_VERTEX
          ? g_dngettext (GETTEXT_PACKAGE, "%s vertex cycle", "%s vertex cycles", cycles)
          : g_dngettext (GETTEXT_PACKAGE, "%s cycle, modelled", "%s cycles, modelled", cycles),
      ps_word_count (cycles).str);
  g_autofree char *rest = line->note;

  line->cycles = cycles;
  line->figure = figure;
  line->note = g_strdup_printf ("%s%s%s", text.str, *rest != '\0' ? "; " : "", rest);
}

/* Where a line's code ends. */
static glong
end_column (const PsLine *line)
{
  return (glong) line->depth * INDENT + g_utf8_strlen (line->code, -1);
}

char *
ps_line_dup_code (const PsLine *line)
{
  char *code = g_strdup_printf ("%*s%s", (int) line->depth * INDENT, "", line->code);

  if (line->kind == PS_LINE_REMOVED || line->kind == PS_LINE_ADDED)
    code[0] = line->kind == PS_LINE_ADDED ? '+' : '-';

  return code;
}

char *
ps_listing_to_text (const PsListing *listing)
{
  GString *text = g_string_new (NULL);
  glong note_column = 0;

  /* One long line does not push every note aside. */
  for (guint i = 0; i < listing->lines->len; i++)
    {
      const PsLine *line = ps_listing_get_line (listing, i);

      if (*line->note != '\0' && end_column (line) <= MAX_NOTE_COLUMN)
        note_column = MAX (note_column, end_column (line));
    }

  for (guint i = 0; i < listing->lines->len; i++)
    {
      const PsLine *line = ps_listing_get_line (listing, i);
      g_autofree char *code = ps_line_dup_code (line);
      const int gap =
          line->kind == PS_LINE_COMMENT ? 0 : (int) MAX (note_column - end_column (line), 0) + 2;

      g_string_append (text, code);
      if (*line->note != '\0')
        g_string_append_printf (text, "%*s# %s", gap, "", line->note);
      g_string_append_c (text, '\n');
    }

  return g_string_free (text, FALSE);
}

char *
ps_listing_dup_title (const PsListing *listing)
{
  if (listing->level == PS_LEVEL_TILE)
    return g_strdup_printf (_ ("Tile %u"), listing->tile);

  return g_strdup (_ (levels[listing->level].label));
}

const char *
ps_level_get_purpose (PsLevel level)
{
  return _ (levels[level].purpose);
}

const char *
ps_level_to_string (PsLevel level)
{
  return levels[level].name;
}
