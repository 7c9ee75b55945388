/* One self-contained page without scripts. Each chart is drawn twice, light and dark, and the style
 * sheet shows one; the tooltips lie over both. */

#include "config.h"

#include "app/report/ps-back-ends.h"
#include "app/report/ps-report-resources.h"
#include "app/report/ps-svg.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define CHART_WIDTH 880
#define MAX_CHART_HEIGHT 620

typedef struct
{
  PsDocument document;
  const PsExport *export;
  GString *html;
  PsSvgWriter *svg;
  gboolean has_chapters;
} Html;

static void
add_text (PsDocument *document, PsTextKind kind, const char *text)
{
  Html *self = (Html *) document;

  self->has_chapters |= kind == PS_TEXT_CHAPTER;
  if (ps_text_kind_is_heading (kind))
    {
      const guint level = kind + (kind < PS_TEXT_SECTION || self->has_chapters);

      ps_markup_append (self->html, "<h%u class=\"level%u\">%s</h%u>\n", level, kind, text, level);
    }
  else if (kind == PS_TEXT_CODE)
    ps_markup_append (self->html, "<pre><code>%s</code></pre>\n", text);
  else if (kind == PS_TEXT_BODY)
    ps_markup_append (self->html, "<p>%s</p>\n", text);
  else
    ps_markup_append (self->html, "<p class=\"%s\">%s</p>\n",
                      kind == PS_TEXT_LEAD ? "lead" : "note", text);
}

static void
add_table (PsDocument *document, const PsTable *table)
{
  static const char *const openings[] = {
    [PS_ROW_PLAIN] = "<tr>",
    [PS_ROW_HEADER] = "<thead><tr>",
    [PS_ROW_MARKED] = "<tr class=\"marked\">",
    [PS_ROW_MUTED] = "<tr class=\"muted\">",
    [PS_ROW_WARNING] = "<tr class=\"flagged\">",
  };
  Html *self = (Html *) document;

  g_string_append_printf (self->html, "<div class=\"table%s\"><table>\n",
                          table->n_columns > PS_MAX_ROOMY_COLUMNS ? " tight" : "");
  for (guint r = 0; r < table->rows->len; r++)
    {
      const PsRow *row = ps_table_get_row (table, r);
      const char *tag = row->style == PS_ROW_HEADER ? "th" : "td";

      g_string_append (self->html, openings[row->style]);
      for (guint column = 0; column < row->n_cells; column++)
        ps_markup_append (self->html, "<%s class=\"%c\">%s</%s>", tag, table->columns[column],
                          row->cells[column], tag);
      g_string_append (self->html, row->style == PS_ROW_HEADER ? "</tr></thead>\n" : "</tr>\n");
    }
  g_string_append (self->html, "</table></div>\n");
}

static void
append_tooltip (const PsRect *rect, const char *tooltip, gpointer user_data)
{
  GString *html = user_data;
  const double numbers[] = { rect->x, rect->y, rect->width, rect->height, -rect->width };

  g_string_append (html, "<path d=\"");
  for (guint i = 0; i < G_N_ELEMENTS (numbers); i++)
    {
      g_string_append_c (html, "M hvh"[i]);
      ps_svg_append_number (html, round (numbers[i] * 10) / 10);
    }
  ps_markup_append (html, "z\"><title>%s</title></path>\n", tooltip);
}

static void
add_chart (PsDocument *document, PsChart *chart, gboolean has_tooltips)
{
  Html *self = (Html *) document;
  PsChartTheme theme = ps_chart_theme_default ();
  double minimum = 0;
  double natural = 0;

  theme.vector = TRUE;
  ps_chart_measure (chart, &theme, CHART_WIDTH, &minimum, &natural);

  const guint height = (guint) MAX (minimum, MIN (natural, MAX_CHART_HEIGHT));

  ps_markup_append (self->html,
                    "<figure><figcaption>%s</figcaption>\n"
                    "<svg viewBox=\"0 0 %u %u\" role=\"img\" aria-label=\"%s\">\n",
                    ps_chart_get_title (chart), CHART_WIDTH, height,
                    ps_chart_get_description (chart));
  for (theme.dark = FALSE; theme.dark <= TRUE; theme.dark++)
    {
      ps_chart_allocate (chart, &theme, CHART_WIDTH, height);
      g_string_append_printf (self->html, "<g class=\"%s\">", theme.dark ? "dark" : "light");
      ps_svg_writer_draw (self->svg, chart, CHART_WIDTH, height, self->html);
      g_string_append (self->html, "</g>\n");
    }

  if (has_tooltips)
    {
      g_string_append (self->html, "<g class=\"tips\">\n");
      ps_chart_foreach_region (chart, PS_MAX_TILES, append_tooltip, self->html);
      g_string_append (self->html, "</g>\n");
    }
  g_string_append (self->html, "</svg></figure>\n");
}

static void
add_notice (PsDocument *document, PsSeverity severity, const char *title, const char *text)
{
  ps_markup_append (((Html *) document)->html,
                    "<div class=\"notice %s\"><strong>%s</strong><p>%s</p></div>\n",
                    ps_severity_to_string (severity), title, text);
}

static gboolean
flush (PsDocument *document, gboolean is_last, GError **error)
{
  Html *self = (Html *) document;

  if (is_last)
    {
      g_string_append (self->html, "</main>\n<svg class=\"letters\" aria-hidden=\"true\">");
      ps_svg_writer_append_letters (self->svg, self->html);
      g_string_append (self->html, "</svg>\n</body>\n</html>\n");
    }

  return ps_export_flush (self->export, self->html, error);
}

static void
html_free (PsDocument *document)
{
  Html *self = (Html *) document;

  g_string_free (self->html, TRUE);
  ps_svg_writer_free (self->svg);
  g_free (self);
}

PsDocument *
ps_html_document_new (const PsExport *export, const char *title)
{
  g_autoptr (GBytes) style =
      g_resource_lookup_data (ps_report_get_resource (), "/report.css", 0, NULL);
  Html *self = g_new0 (Html, 1);

  self->document = (PsDocument){ add_text, add_table, add_notice, add_chart, flush, html_free };
  self->export = export;
  self->html = g_string_new (NULL);
  self->svg = ps_svg_writer_new ();

  /* Well-formed as XML too. The empty icon stops a browser from asking for one. */
  ps_markup_append (
      self->html,
      "<!DOCTYPE html>\n<html lang=\"%s\" "
      "xmlns:xlink=\"http://www.w3.org/1999/xlink\">\n<head>\n<meta charset=\"utf-8\"/>\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
      "<link rel=\"icon\" href=\"data:,\"/>\n<title>%s</title>\n",
      /* Translators: the code of your language, such as de. */
      C_ ("language code", "en"), title);
  g_string_append_printf (self->html, "<style>\n%s</style>\n</head>\n<body>\n<main>\n",
                          (const char *) g_bytes_get_data (style, NULL));

  return &self->document;
}
