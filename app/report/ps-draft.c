/* A document that only keeps its blocks, so that a summary can go in front of what it sums up. */

#include "app/report/ps-back-ends.h"

/* It has a table, a chart, a notice's title, or else only text. */
typedef struct
{
  PsTable *table;
  PsChart *chart;
  gboolean has_tooltips;
  char *title;
  PsSeverity severity;
  char *text;
  PsTextKind kind;
} Block;

typedef struct
{
  PsDocument document;
  GArray *blocks;
} Draft;

static void
keep (PsDocument *document, Block block)
{
  g_array_append_val (((Draft *) document)->blocks, block);
}

static void
add_text (PsDocument *document, PsTextKind kind, const char *text)
{
  keep (document, (Block){ .text = g_strdup (text), .kind = kind });
}

static void
add_table (PsDocument *document, const PsTable *table)
{
  keep (document, (Block){ .table = ps_table_ref (table) });
}

static void
add_notice (PsDocument *document, PsSeverity severity, const char *title, const char *text)
{
  keep (document,
        (Block){ .title = g_strdup (title), .severity = severity, .text = g_strdup (text) });
}

static void
add_chart (PsDocument *document, PsChart *chart, gboolean has_tooltips)
{
  keep (document, (Block){ .chart = ps_chart_ref (chart), .has_tooltips = has_tooltips });
}

static void
block_clear (gpointer data)
{
  Block *block = data;

  g_clear_pointer (&block->table, ps_table_free);
  g_clear_pointer (&block->chart, ps_chart_unref);
  g_free (block->title);
  g_free (block->text);
}

static void
draft_free (PsDocument *document)
{
  g_array_unref (((Draft *) document)->blocks);
  g_free (document);
}

PsDocument *
ps_draft_new (void)
{
  Draft *self = g_new (Draft, 1);

  *self = (Draft){ { add_text, add_table, add_notice, add_chart, .free = draft_free },
                   g_array_new (FALSE, FALSE, sizeof (Block)) };
  g_array_set_clear_func (self->blocks, block_clear);

  return &self->document;
}

gboolean
ps_draft_copy_to (const PsDocument *draft, PsDocument *document, GError **error)
{
  const GArray *blocks = ((const Draft *) draft)->blocks;

  for (guint i = 0; i < blocks->len; i++)
    {
      const Block *block = &g_array_index (blocks, Block, i);

      if (block->table != NULL)
        document->add_table (document, block->table);
      else if (block->chart != NULL)
        document->add_chart (document, block->chart, block->has_tooltips);
      else if (block->title != NULL)
        document->add_notice (document, block->severity, block->title, block->text);
      else
        document->add_text (document, block->kind, block->text);

      if (block->kind == PS_TEXT_CHAPTER && !document->flush (document, FALSE, error))
        return FALSE;
    }

  return TRUE;
}
