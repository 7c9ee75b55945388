/* A lesson as 16:9 slides. Text is set once without ink to measure it, and shrinks until it fits.
 * Units are points. */

#include "config.h"

#include "app/report/ps-handout.h"
#include "app/report/ps-pdf-file.h"

#include <cairo-pdf.h>
#include <glib/gi18n-lib.h>

#define WIDTH 960.0
#define HEIGHT 540.0
#define MARGIN 32.0
#define FULL_WIDTH (WIDTH - 2 * MARGIN)
#define TOP 72.0
#define BOTTOM 498.0
#define GUTTER 22.0
#define COLUMN_WIDTH 270.0 /* of text beside a picture */
#define MAX_BAND 150.0     /* of text above one */
#define TITLE_SIZE 24.0
#define TEXT_SIZE 16.0
#define CHART_SIZE 14.0
#define MIN_ANSWER_SIZE 12.0
#define FOOT_SIZE 9.0
#define SHRINK 0.94
#define PANEL 0xffeef3fb

typedef struct
{
  PsPdfFile file;
  const char *lesson_title;
  int page;
} Slides;

/* Text that flows down a column. */
typedef struct
{
  const PsPdfFile *file;
  double x;
  double y;
  double width;
  double size;
  gboolean has_ink;
} Pen;

typedef void (*WriteFunc) (Pen *pen, const PsLessonAttempt *attempt);

static void
write_text (Pen *pen, const char *text, double scale, gboolean bold, PsColor color)
{
  g_autoptr (PangoLayout) layout =
      ps_pdf_file_lay_out (pen->file, text, "Sans", scale * pen->size, bold, pen->width);

  if (pen->has_ink)
    ps_pdf_file_show (pen->file, layout, pen->x, pen->y, color);
  pen->y += ps_layout_get_height (layout) + 0.4 * pen->size;
}

static double
measure (Pen pen, WriteFunc write, const PsLessonAttempt *attempt)
{
  pen.y = 0;
  pen.has_ink = FALSE;
  write (&pen, attempt);

  return pen.y;
}

static void
shrink_to (Pen *pen, double height, WriteFunc write, const PsLessonAttempt *attempt)
{
  while (pen->size > 1 && measure (*pen, write, attempt) > height)
    pen->size *= SHRINK;
}

static void
write_body (Pen *pen, const PsLessonAttempt *attempt)
{
  write_text (pen, attempt->words.text, 1, FALSE, pen->file->palette.ink);
}

static void
write_question (Pen *pen, const PsLessonAttempt *attempt)
{
  const PsPalette *palette = &pen->file->palette;

  write_text (pen, ps_name_task (attempt->step->kind), 0.8, TRUE, palette->hues[PS_HUE_BLUE]);
  write_text (pen, attempt->words.question, 1, FALSE, palette->ink);
  for (guint i = 0; i < attempt->step->n_options; i++)
    {
      g_autofree char *option = ps_handout_word_option (attempt, i);

      write_text (pen, option, 0.92, FALSE, palette->ink);
      pen->y -= 0.2 * pen->size;
    }
}

static void
write_task (Pen *pen, const PsLessonAttempt *attempt)
{
  const double pad = 0.7 * pen->size;
  Pen inner = { pen->file, pen->x + pad, pen->y + pad, pen->width - 2 * pad, pen->size, TRUE };

  if (attempt->step->kind == PS_TASK_NONE)
    return;

  const double height = measure (inner, write_question, attempt) + 1.6 * pad;

  if (pen->has_ink)
    {
      ps_color_set_source (pen->file->cr, PANEL);
      cairo_rectangle (pen->file->cr, pen->x, pen->y, pen->width, height);
      cairo_fill (pen->file->cr);
      write_question (&inner, attempt);
    }
  pen->y += height;
}

static void
write_column (Pen *pen, const PsLessonAttempt *attempt)
{
  write_body (pen, attempt);
  pen->y += 0.6 * pen->size;
  write_task (pen, attempt);
}

/* The text and the task side by side. */
static void
write_band (Pen *pen, const PsLessonAttempt *attempt)
{
  Pen left = *pen;
  Pen right = *pen;

  if (attempt->step->kind != PS_TASK_NONE)
    left.width = right.width = (pen->width - GUTTER) / 2;
  right.x += left.width + GUTTER;
  write_body (&left, attempt);
  write_task (&right, attempt);
  pen->y = MAX (left.y, right.y);
}

static void
show_line (const Slides *self, const char *text, double size, double y, double width,
           PangoAlignment alignment)
{
  const PsPdfFile *file = &self->file;
  g_autoptr (PangoLayout) layout =
      ps_pdf_file_lay_out (file, text, "Sans", size, size == TITLE_SIZE, width);

  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_alignment (layout, alignment);
  ps_pdf_file_show (file, layout, alignment == PANGO_ALIGN_LEFT ? MARGIN : WIDTH - MARGIN - width,
                    y, size == TITLE_SIZE ? file->palette.ink : file->palette.muted);
}

/* Adds the title and the foot to what is drawn, and turns the page. */
static void
end_slide (Slides *self, const char *title, const char *layer)
{
  g_autofree char *place = g_strdup_printf ("page=%d", ++self->page);
  g_autofree char *foot = g_strdup_printf ("%s · %d", self->lesson_title, self->page);

  show_line (self, title, TITLE_SIZE, 24, FULL_WIDTH, PANGO_ALIGN_LEFT);
  show_line (self, layer, FOOT_SIZE, BOTTOM + 8, FULL_WIDTH, PANGO_ALIGN_LEFT);
  show_line (self, ps_handout_get_caveat (), FOOT_SIZE, BOTTOM + 21, 0.68 * FULL_WIDTH,
             PANGO_ALIGN_LEFT);
  show_line (self, foot, FOOT_SIZE, BOTTOM + 21, 0.3 * FULL_WIDTH, PANGO_ALIGN_RIGHT);
  cairo_pdf_surface_add_outline (self->file.surface, CAIRO_PDF_OUTLINE_ROOT, title, place, 0);
  cairo_show_page (self->file.cr);
}

/* A picture that is flat enough takes the whole width, under the text. Any other stands beside it.
 */
static void
add_step (Slides *self, const PsPlayedStep *played)
{
  const PsLessonAttempt *attempt = played->attempt;
  g_autofree char *title = ps_handout_word_title (attempt);
  g_autofree char *layer = ps_handout_word_layer (attempt);
  Pen pen = { &self->file, MARGIN, TOP, FULL_WIDTH, TEXT_SIZE, TRUE };
  PsRect place = { MARGIN + COLUMN_WIDTH + GUTTER / 2, TOP - CHART_SIZE };
  PsChartTheme theme = ps_chart_theme_default ();
  cairo_t *cr = self->file.cr;
  double natural = 0;

  theme.vector = theme.titled = TRUE;
  theme.font_size = CHART_SIZE;
  ps_chart_measure (played->before, &theme, FULL_WIDTH, NULL, &natural);

  const double band = measure (pen, write_band, attempt);

  if (band <= MAX_BAND && natural <= BOTTOM - TOP - band)
    {
      write_band (&pen, attempt);
      place = (PsRect){ MARGIN - CHART_SIZE, pen.y };
    }
  else
    {
      pen.width = COLUMN_WIDTH;
      shrink_to (&pen, BOTTOM - TOP, write_column, attempt);
      write_column (&pen, attempt);
    }

  place.width = WIDTH - MARGIN + CHART_SIZE - place.x;
  place.height = BOTTOM + CHART_SIZE / 2 - place.y;
  ps_chart_allocate (played->before, &theme, place.width, place.height);
  cairo_save (cr);
  cairo_translate (cr, place.x, place.y);
  ps_chart_draw (played->before, cr);
  ps_chart_draw_overlay (played->before, cr, &attempt->start.scene.selection, PS_CHART_NO_ITEM);
  cairo_restore (cr);
  end_slide (self, title, layer);
}

static void
write_answer (Pen *pen, const PsLessonAttempt *attempt)
{
  g_autofree char *title = ps_handout_word_title (attempt);
  g_autofree char *answer = ps_handout_word_answer (attempt);

  if (answer == NULL)
    return;

  write_text (pen, title, 1, TRUE, pen->file->palette.hues[PS_HUE_BLUE]);
  pen->y -= 0.3 * pen->size;
  write_text (pen, answer, 1, FALSE, pen->file->palette.ink);
  pen->y += 0.5 * pen->size;
}

static double
measure_answers (Pen pen, const GPtrArray *steps)
{
  double height = 0;

  for (guint i = 0; i < steps->len; i++)
    height += measure (pen, write_answer, ((PsPlayedStep *) steps->pdata[i])->attempt);

  return height;
}

/* On one slide, if that leaves them legible. */
static void
add_answers (Slides *self, const GPtrArray *steps)
{
  Pen all = { &self->file, MARGIN, TOP, FULL_WIDTH, TEXT_SIZE, TRUE };
  double y = TOP;

  while (all.size > MIN_ANSWER_SIZE && TOP + measure_answers (all, steps) > BOTTOM + GUTTER)
    all.size *= SHRINK;

  for (guint i = 0; i < steps->len; i++)
    {
      const PsLessonAttempt *attempt = ((PsPlayedStep *) steps->pdata[i])->attempt;
      Pen pen = { &self->file, MARGIN, y, FULL_WIDTH, all.size, TRUE };

      shrink_to (&pen, BOTTOM - TOP, write_answer, attempt);
      if (y > TOP && y + measure (pen, write_answer, attempt) > BOTTOM + GUTTER)
        {
          end_slide (self, _ ("Answers"), "");
          pen.y = TOP;
        }
      write_answer (&pen, attempt);
      y = pen.y;
    }

  if (y > TOP)
    end_slide (self, _ ("Answers"), "");
}

gboolean
ps_slides_write (const GPtrArray *steps, GOutputStream *stream, GCancellable *cancellable,
                 GError **error)
{
  const PsLesson *lesson = ((PsPlayedStep *) steps->pdata[0])->attempt->lesson;
  Slides self = { .lesson_title = ps_lesson_translate (lesson, lesson->title) };

  ps_pdf_file_init (&self.file, stream, cancellable, self.lesson_title, WIDTH, HEIGHT);
  for (guint i = 0; i < steps->len; i++)
    add_step (&self, steps->pdata[i]);
  add_answers (&self, steps);

  const gboolean is_written = ps_pdf_file_flush (&self.file, TRUE, error);

  ps_pdf_file_clear (&self.file);

  return is_written;
}
