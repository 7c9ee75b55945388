/* A4 pages, filled from the top. A heading waits until the block after it is known, so that it
 * never ends a page. Units are points. */

#include "config.h"

#include "app/report/ps-back-ends.h"
#include "app/report/ps-pdf-file.h"

#include <cairo-pdf.h>
#include <math.h>
#include <string.h>

#define PAGE_WIDTH 595.0
#define PAGE_HEIGHT 842.0
#define MARGIN 52.0
#define TEXT_WIDTH (PAGE_WIDTH - 2 * MARGIN)
#define BOTTOM (PAGE_HEIGHT - MARGIN - 10)
#define GAP 8.0
#define CELL_PAD_X 4.0
#define MAX_WORD_WIDTH 90.0 /* a longer one in a cell that wraps may be broken */
#define TIGHT_CELL_SIZE 6.5
#define CELL_PAD_Y 3.0
#define MAX_CHART_HEIGHT 245.0
#define MAX_CODE_LINES 32 /* which fit on a page even if each wraps once */
#define CHART_SCALE 0.6   /* points to a unit of a chart, whose text is sized for a screen */
#define PICTURE_ZOOM 1.25 /* of a chart that has its page to itself */
#define LINE_PITCH 24.0   /* of lines to write on */
#define PANEL 0xfff2f4f7
#define MARKED 0xffe3edfb
#define FLAGGED 0xfffdeeee

typedef struct
{
  double size;
  gboolean bold;
  gboolean muted;
  double space_before;
} Style;

static const Style styles[PS_N_TEXT_KINDS] = {
  [PS_TEXT_TITLE] = { 22, .bold = TRUE },
  [PS_TEXT_CHAPTER] = { 18, .bold = TRUE },
  [PS_TEXT_SECTION] = { 14, .bold = TRUE, .space_before = 14 },
  [PS_TEXT_SUBSECTION] = { 10.5, .bold = TRUE, .space_before = 8 },
  [PS_TEXT_LEAD] = { 11, .muted = TRUE },
  [PS_TEXT_BODY] = { 9.5 },
  [PS_TEXT_NOTE] = { 8, .muted = TRUE },
  [PS_TEXT_CODE] = { 7.5 },
};
static const Style cell_style = { 8 };
static const Style label_style = { 9, .bold = TRUE };

typedef struct
{
  PsTextKind kind;
  PangoLayout *layout;
} Heading;

typedef struct
{
  PsDocument document;
  PsPdfFile file;
  char *title;
  int page;
  double y;
  GArray *headings;                  /* of Heading, waiting */
  int bookmarks[PS_N_HEADING_KINDS]; /* by kind of heading, the one that it goes under */
} Pdf;

static PangoLayout *
lay_out (const Pdf *self, const char *text, const Style *style, double width)
{
  return ps_pdf_file_lay_out (&self->file, text,
                              style == &styles[PS_TEXT_CODE] ? "Monospace" : "Sans", style->size,
                              style->bold, width);
}

static void
show (const Pdf *self, PangoLayout *layout, double x, double y, gboolean muted)
{
  ps_pdf_file_show (&self->file, layout, x, y,
                    muted ? self->file.palette.muted : self->file.palette.ink);
}

static void
fill_band (const Pdf *self, double width, double height, PsColor color)
{
  ps_color_set_source (self->file.cr, color);
  cairo_rectangle (self->file.cr, MARGIN, self->y, width, height);
  cairo_fill (self->file.cr);
}

static void
end_page (Pdf *self)
{
  g_autofree char *number = g_strdup_printf ("%d", self->page);
  g_autoptr (PangoLayout) title =
      lay_out (self, self->title, &styles[PS_TEXT_NOTE], TEXT_WIDTH - 40);
  g_autoptr (PangoLayout) page = lay_out (self, number, &styles[PS_TEXT_NOTE], TEXT_WIDTH);

  pango_layout_set_ellipsize (title, PANGO_ELLIPSIZE_END);
  pango_layout_set_alignment (page, PANGO_ALIGN_RIGHT);
  show (self, title, MARGIN, PAGE_HEIGHT - MARGIN + 6, TRUE);
  show (self, page, MARGIN, PAGE_HEIGHT - MARGIN + 6, TRUE);
  cairo_show_page (self->file.cr);
  self->page++;
  self->y = MARGIN;
}

static void
show_heading (Pdf *self, const Heading *heading)
{
  if (self->y > MARGIN)
    self->y += styles[heading->kind].space_before;

  g_autofree char *place = g_strdup_printf ("page=%d pos=[0 %d]", self->page, (int) self->y);
  const int bookmark =
      cairo_pdf_surface_add_outline (self->file.surface, self->bookmarks[heading->kind],
                                     pango_layout_get_text (heading->layout), place, 0);

  for (guint kind = heading->kind + 1; heading->kind != PS_TEXT_TITLE && kind < PS_N_HEADING_KINDS;
       kind++)
    self->bookmarks[kind] = bookmark;

  show (self, heading->layout, MARGIN, self->y, FALSE);
  self->y += ps_layout_get_height (heading->layout) + 3;
  if (heading->kind == PS_TEXT_SECTION)
    {
      fill_band (self, TEXT_WIDTH, 0.6, self->file.palette.rule);
      self->y += 5;
    }
  self->y += 2;
}

/* Shows the waiting headings, with `height` left below them. Returns whether that took a new page.
 */
static gboolean
make_room (Pdf *self, double height)
{
  const Heading *headings = (const Heading *) self->headings->data;
  gboolean turns = FALSE;

  for (guint i = 0; i < self->headings->len; i++)
    {
      height +=
          styles[headings[i].kind].space_before + ps_layout_get_height (headings[i].layout) + 10;
      turns |= headings[i].kind == PS_TEXT_CHAPTER;
    }

  turns = (turns || self->y + height > BOTTOM) && self->y > MARGIN;
  if (turns)
    end_page (self);

  for (guint i = 0; i < self->headings->len; i++)
    show_heading (self, &headings[i]);
  g_array_set_size (self->headings, 0);

  return turns;
}

static void
add_block (Pdf *self, PsTextKind kind, const char *text)
{
  const double inset = kind == PS_TEXT_CODE ? GAP : 0;
  g_autoptr (PangoLayout) layout = lay_out (self, text, &styles[kind], TEXT_WIDTH - 2 * inset);
  const double height = ps_layout_get_height (layout) + 2 * inset;

  if (ps_text_kind_is_heading (kind))
    {
      const Heading heading = { kind, g_steal_pointer (&layout) };

      g_array_append_val (self->headings, heading);
      return;
    }

  make_room (self, height);
  if (kind == PS_TEXT_CODE)
    fill_band (self, TEXT_WIDTH, height, PANEL);
  show (self, layout, MARGIN + inset, self->y + inset, styles[kind].muted);
  self->y += height + GAP;
}

/* A block stays on one page, so long code becomes several. */
static void
add_text (PsDocument *document, PsTextKind kind, const char *text)
{
  while (kind == PS_TEXT_CODE)
    {
      const char *end = text;

      for (guint n_lines = 0; *end != '\0' && n_lines < MAX_CODE_LINES; end++)
        n_lines += *end == '\n';

      g_autofree char *block = g_strchomp (g_strndup (text, end - text));

      add_block ((Pdf *) document, kind, block);
      if (*end == '\0')
        return;
      text = end;
    }

  add_block ((Pdf *) document, kind, text);
}

static Style
style_of_row (const PsTable *table, const PsRow *row)
{
  return (Style){ table->n_columns > PS_MAX_ROOMY_COLUMNS ? TIGHT_CELL_SIZE : cell_style.size,
                  .bold = row->style == PS_ROW_HEADER || row->style == PS_ROW_MARKED,
                  .muted = row->style == PS_ROW_HEADER || row->style == PS_ROW_MUTED };
}

/* On one line, or else that of its longest word. */
static double
measure_cell (const Pdf *self, const char *text, const Style *style, gboolean wraps)
{
  g_autoptr (PangoLayout) layout = lay_out (self, text, style, wraps ? 1 : -1);
  int width = 0;

  pango_layout_set_wrap (layout, PANGO_WRAP_WORD);
  pango_layout_get_size (layout, &width, NULL);

  return MIN (pango_units_to_double (width) + 1, wraps ? MAX_WORD_WIDTH : TEXT_WIDTH)
         + 2 * CELL_PAD_X;
}

/* Labels and figures get what they need, and text that wraps its longest word. The rest goes to the
 * columns that wrap, by what they lack; and if there is too little, all shrink alike. */
static void
measure_columns (const Pdf *self, const PsTable *table, double *widths)
{
  g_autofree double *natural = g_new0 (double, table->n_columns);
  double least = 0;
  double most = 0;

  for (guint c = 0; c < table->n_columns; c++)
    {
      for (guint r = 0; r < table->rows->len; r++)
        {
          const PsRow *row = ps_table_get_row (table, r);
          const Style style = style_of_row (table, row);
          const gboolean wraps = table->columns[c] == 'w' || row->style == PS_ROW_HEADER;
          const double width = measure_cell (self, row->cells[c], &style, FALSE);

          natural[c] = fmax (natural[c], width);
          widths[c] =
              fmax (widths[c], wraps ? measure_cell (self, row->cells[c], &style, TRUE) : width);
        }
      least += widths[c];
      most += natural[c];
    }

  const char *last_wrapping = strrchr (table->columns, 'w');

  for (guint c = 0; c < table->n_columns; c++)
    if (least >= TEXT_WIDTH || last_wrapping == NULL)
      widths[c] *= TEXT_WIDTH / least;
    else if (most > TEXT_WIDTH)
      widths[c] += (natural[c] - widths[c]) * (TEXT_WIDTH - least) / (most - least);
    else
      widths[c] = natural[c] + (&table->columns[c] == last_wrapping ? TEXT_WIDTH - most : 0);
}

/* Returns the row's height, and shows it if asked to. */
static double
walk_row (Pdf *self, const PsTable *table, const double *widths, guint row, gboolean shows)
{
  const PsRow *cells = ps_table_get_row (table, row);
  const Style style = style_of_row (table, cells);
  double height = 0;
  double x = MARGIN;

  if (shows && (cells->style == PS_ROW_MARKED || cells->style == PS_ROW_WARNING))
    fill_band (self, TEXT_WIDTH, walk_row (self, table, widths, row, FALSE),
               cells->style == PS_ROW_MARKED ? MARKED : FLAGGED);

  for (guint column = 0; column < cells->n_cells; column++)
    {
      g_autoptr (PangoLayout) layout =
          lay_out (self, cells->cells[column], &style, widths[column] - 2 * CELL_PAD_X);

      if (table->columns[column] == 'r')
        pango_layout_set_alignment (layout, PANGO_ALIGN_RIGHT);
      height = MAX (height, ps_layout_get_height (layout) + 2 * CELL_PAD_Y);
      if (shows)
        show (self, layout, x + CELL_PAD_X, self->y + CELL_PAD_Y, style.muted);
      x += widths[column];
    }

  if (shows)
    {
      self->y += height;
      fill_band (self, TEXT_WIDTH, 0.4, self->file.palette.rule);
    }
  return height;
}

static void
add_table (PsDocument *document, const PsTable *table)
{
  Pdf *self = (Pdf *) document;
  const guint n_rows = table->rows->len;
  g_autofree double *widths = g_new0 (double, table->n_columns);
  double start = 0;

  measure_columns (self, table, widths);

  /* A short table stays whole, and a long one starts with a few rows. */
  for (guint row = 0; row < (n_rows <= 8 ? n_rows : 4); row++)
    start += walk_row (self, table, widths, row, FALSE);
  make_room (self, start);

  for (guint row = 0; row < n_rows; row++)
    {
      if (make_room (self, walk_row (self, table, widths, row, FALSE))
          && ps_table_get_row (table, 0)->style == PS_ROW_HEADER && row > 0)
        walk_row (self, table, widths, 0, TRUE);
      walk_row (self, table, widths, row, TRUE);
    }
  self->y += 1.5 * GAP;
}

static void
show_chart (Pdf *self, PsChart *chart, const PsSelection *selection, double zoom)
{
  const double wanted = zoom * CHART_SCALE;
  g_autoptr (PangoLayout) title =
      lay_out (self, ps_chart_get_title (chart), &styles[PS_TEXT_SUBSECTION], TEXT_WIDTH);
  PsChartTheme theme = ps_chart_theme_default ();
  double minimum = 0;
  double natural = 0;

  theme.vector = TRUE;
  ps_chart_measure (chart, &theme, TEXT_WIDTH / wanted, &minimum, &natural);

  const double height = MAX (minimum, MIN (natural, MAX_CHART_HEIGHT / CHART_SCALE));
  const double scale = MIN (wanted, 0.8 * (BOTTOM - MARGIN) / height);

  make_room (self, ps_layout_get_height (title) + 4 + height * scale);
  show (self, title, MARGIN, self->y, FALSE);
  self->y += ps_layout_get_height (title) + 4;

  ps_chart_allocate (chart, &theme, TEXT_WIDTH / scale, height);
  cairo_save (self->file.cr);
  cairo_translate (self->file.cr, MARGIN, self->y);
  cairo_scale (self->file.cr, scale, scale);
  ps_chart_draw (chart, self->file.cr);
  if (selection != NULL)
    ps_chart_draw_overlay (chart, self->file.cr, selection, PS_CHART_NO_ITEM);
  cairo_restore (self->file.cr);
  self->y += height * scale + 1.5 * GAP;
}

static void
add_chart (PsDocument *document, PsChart *chart, gboolean has_tooltips)
{
  show_chart ((Pdf *) document, chart, NULL, 1);
}

void
ps_pdf_document_add_picture (PsDocument *document, PsChart *chart, const PsSelection *selection)
{
  show_chart ((Pdf *) document, chart, selection, PICTURE_ZOOM);
}

/* `below` is the room that must be left under it. */
static void
add_panel (Pdf *self, PsHue hue, const char *title, const char *text, const Style *style,
           double below)
{
  g_autoptr (PangoLayout) head = lay_out (self, title, &label_style, TEXT_WIDTH - 3 * GAP);
  g_autoptr (PangoLayout) body = lay_out (self, text, style, TEXT_WIDTH - 3 * GAP);
  const double height = ps_layout_get_height (head) + 2 + ps_layout_get_height (body) + 1.5 * GAP;

  make_room (self, height + below);
  fill_band (self, TEXT_WIDTH, height, PANEL);
  fill_band (self, 3, height, self->file.palette.hues[hue]);
  show (self, head, MARGIN + 1.5 * GAP, self->y + 0.75 * GAP, FALSE);
  show (self, body, MARGIN + 1.5 * GAP, self->y + 0.75 * GAP + ps_layout_get_height (head) + 2,
        FALSE);
  self->y += height + GAP;
}

static void
add_notice (PsDocument *document, PsSeverity severity, const char *title, const char *text)
{
  static const PsHue hues[] = {
    [PS_SEVERITY_INFO] = PS_HUE_BLUE,
    [PS_SEVERITY_WARNING] = PS_HUE_ORANGE,
    [PS_SEVERITY_ERROR] = PS_HUE_RED,
  };

  add_panel ((Pdf *) document, hues[severity], title, text, &cell_style, 0);
}

void
ps_pdf_document_turn_page (PsDocument *document)
{
  end_page ((Pdf *) document);
}

void
ps_pdf_document_add_question (PsDocument *document, const char *title, const char *text,
                              guint n_lines)
{
  Pdf *self = (Pdf *) document;

  add_panel (self, PS_HUE_BLUE, title, text, &styles[PS_TEXT_BODY], n_lines * LINE_PITCH);
  self->y -= GAP;
  for (guint i = 0; i < n_lines; i++)
    {
      self->y += LINE_PITCH;
      fill_band (self, TEXT_WIDTH, 0.6, self->file.palette.rule);
    }
  self->y += GAP;
}

static gboolean
flush (PsDocument *document, gboolean is_last, GError **error)
{
  Pdf *self = (Pdf *) document;

  if (is_last)
    end_page (self);

  return ps_pdf_file_flush (&self->file, is_last, error);
}

static void
heading_clear (gpointer data)
{
  g_object_unref (((Heading *) data)->layout);
}

static void
pdf_free (PsDocument *document)
{
  Pdf *self = (Pdf *) document;

  g_array_unref (self->headings);
  ps_pdf_file_clear (&self->file);
  g_free (self->title);
  g_free (self);
}

PsDocument *
ps_pdf_document_new (const PsExport *export, const char *title)
{
  Pdf *self = g_new0 (Pdf, 1);

  self->document = (PsDocument){ add_text, add_table, add_notice, add_chart, flush, pdf_free };
  self->title = g_strdup (title);
  self->page = 1;
  self->y = MARGIN;
  self->headings = g_array_new (FALSE, FALSE, sizeof (Heading));
  g_array_set_clear_func (self->headings, heading_clear);

  ps_pdf_file_init (&self->file, export->stream, export->cancellable, title, PAGE_WIDTH,
                    PAGE_HEIGHT);

  return &self->document;
}
