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
#define TERMS_SCALE 0.68
#define LINK_WIDTH 110.0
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
  gboolean is_answer; /* it writes the answer in place of the text and the task */
  const char *terms;  /* may be NULL */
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
  g_autofree char *answer = ps_handout_word_answer (attempt);
  g_auto (GStrv) paragraphs = g_strsplit (pen->is_answer ? answer : attempt->words.text, "\n", -1);

  for (guint i = 0; paragraphs[i] != NULL; i++)
    {
      const gboolean is_lead = i == 0 && paragraphs[1] != NULL;

      write_text (pen, paragraphs[i], 1, is_lead,
                  is_lead ? pen->file->palette.hues[PS_HUE_BLUE] : pen->file->palette.ink);
    }
}

static void
write_terms (Pen *pen)
{
  if (pen->terms != NULL)
    write_text (pen, pen->terms, TERMS_SCALE, FALSE, pen->file->palette.muted);
}

static gboolean
shows_task (const Pen *pen, const PsLessonAttempt *attempt)
{
  return !pen->is_answer && attempt->step->kind != PS_TASK_NONE;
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

  if (!shows_task (pen, attempt))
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
  pen->y += 0.6 * pen->size;
  write_terms (pen);
}

/* The text and the task side by side. */
static void
write_band (Pen *pen, const PsLessonAttempt *attempt)
{
  Pen left = *pen;
  Pen right = *pen;

  if (shows_task (pen, attempt))
    left.width = right.width = (pen->width - GUTTER) / 2;
  right.x += left.width + GUTTER;
  write_body (&left, attempt);
  write_terms (&left);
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

  show_line (self, title, TITLE_SIZE, 24, FULL_WIDTH - LINK_WIDTH, PANGO_ALIGN_LEFT);
  show_line (self, layer, FOOT_SIZE, BOTTOM + 8, FULL_WIDTH, PANGO_ALIGN_LEFT);
  show_line (self, ps_handout_get_caveat (), FOOT_SIZE, BOTTOM + 21, 0.68 * FULL_WIDTH,
             PANGO_ALIGN_LEFT);
  show_line (self, foot, FOOT_SIZE, BOTTOM + 21, 0.3 * FULL_WIDTH, PANGO_ALIGN_RIGHT);
  cairo_pdf_surface_add_outline (self->file.surface, CAIRO_PDF_OUTLINE_ROOT, title, place, 0);
  cairo_show_page (self->file.cr);
}

/* Each of a step's two slides is a place that the other links to. */
static void
add_link (const Slides *self, guint step, gboolean is_answer)
{
  g_autofree char *own =
      g_strdup_printf ("name='%s-%u' x=0 y=0", is_answer ? "answer" : "step", step);
  g_autofree char *other = g_strdup_printf ("dest='%s-%u'", is_answer ? "step" : "answer", step);
  cairo_t *cr = self->file.cr;

  cairo_tag_begin (cr, CAIRO_TAG_DEST, own);
  cairo_tag_end (cr, CAIRO_TAG_DEST);
  cairo_tag_begin (cr, CAIRO_TAG_LINK, other);
  show_line (self, is_answer ? _ ("← Question") : _ ("Answer →"), 12, 34, LINK_WIDTH,
             PANGO_ALIGN_RIGHT);
  cairo_tag_end (cr, CAIRO_TAG_LINK);
}

/* A picture that is flat enough takes the whole width, under the text. Any other stands beside it.
 * Returns the room that is left for the picture. */
static PsRect
add_words (Pen pen, const PsLessonAttempt *attempt, double picture_height)
{
  PsRect place = { MARGIN + COLUMN_WIDTH + GUTTER / 2, TOP - CHART_SIZE };
  const double band = measure (pen, write_band, attempt);

  if (band <= MAX_BAND && picture_height <= BOTTOM - TOP - band)
    {
      write_band (&pen, attempt);
      place = (PsRect){ MARGIN - CHART_SIZE, pen.y };
    }
  else
    {
      pen.width = COLUMN_WIDTH;
      if (measure (pen, write_column, attempt) * SHRINK * SHRINK > BOTTOM - TOP)
        pen.terms = NULL;
      shrink_to (&pen, BOTTOM - TOP, write_column, attempt);
      write_column (&pen, attempt);
    }

  place.width = WIDTH - MARGIN + CHART_SIZE - place.x;
  place.height = BOTTOM + CHART_SIZE / 2 - place.y;

  return place;
}

/* An answer has the picture after the task's change, if the changed layer has such a picture. */
static void
add_slide (Slides *self, const PsPlayedStep *played, gboolean is_answer)
{
  const PsLessonAttempt *attempt = played->attempt;
  g_autofree char *answer = ps_handout_word_answer (attempt);

  if (is_answer && answer == NULL)
    return;

  g_autoptr (PsChart) after = is_answer ? ps_lesson_picture_new (
                                  attempt->step, &attempt->next.scene, self->file.cancellable, NULL)
                                        : NULL;
  PsChart *picture = after != NULL ? after : played->picture;
  const PsLessonSetup *setup = after != NULL ? &attempt->next : &attempt->start;
  g_autofree char *name = ps_handout_word_title (attempt);
  g_autofree char *title = is_answer ? g_strdup_printf (_ ("Answer to %s"), name) : g_strdup (name);
  g_autofree char *layer = ps_handout_word_layer (setup);
  g_autofree char *terms = is_answer ? NULL : ps_handout_word_terms (attempt);
  const Pen pen = { &self->file, MARGIN, TOP, FULL_WIDTH, TEXT_SIZE, TRUE, is_answer, terms };
  PsChartTheme theme = ps_chart_theme_default ();
  cairo_t *cr = self->file.cr;
  double natural = 0;

  theme.vector = theme.titled = TRUE;
  theme.font_size = CHART_SIZE;
  ps_chart_measure (picture, &theme, FULL_WIDTH, NULL, &natural);

  const PsRect place = add_words (pen, attempt, natural);

  ps_chart_allocate (picture, &theme, place.width, place.height);
  cairo_save (cr);
  cairo_translate (cr, place.x, place.y);
  ps_chart_draw (picture, cr);
  ps_chart_draw_overlay (picture, cr, &setup->scene.selection, PS_CHART_NO_ITEM);
  cairo_restore (cr);
  if (answer != NULL)
    add_link (self, attempt->index + 1, is_answer);
  end_slide (self, title, layer);
}

gboolean
ps_slides_write (const GPtrArray *steps, GOutputStream *stream, GCancellable *cancellable,
                 GError **error)
{
  const PsLesson *lesson = ((PsPlayedStep *) steps->pdata[0])->attempt->lesson;
  Slides self = { .lesson_title = ps_lesson_translate (lesson, lesson->title) };

  ps_pdf_file_init (&self.file, stream, cancellable, self.lesson_title, WIDTH, HEIGHT);
  for (guint i = 0; i < steps->len; i++)
    add_slide (&self, steps->pdata[i], FALSE);
  for (guint i = 0; i < steps->len; i++)
    add_slide (&self, steps->pdata[i], TRUE);

  const gboolean is_written = ps_pdf_file_flush (&self.file, TRUE, error);

  ps_pdf_file_clear (&self.file);

  return is_written;
}
