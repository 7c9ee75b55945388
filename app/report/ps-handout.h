/* A lesson for readers who have no Poolscope. The window and `poolscope-cli lesson` both come here.
 * Needs no display; any thread will do. */

#pragma once

#include "app/document/ps-document.h"
#include "app/report/ps-lesson-picture.h"

typedef enum
{
  PS_HANDOUT_SLIDES,    /* a landscape page for each step, and then one for each answer */
  PS_HANDOUT_WORKSHEET, /* an A4 page for each step, with room to write, and then the answers */
} PsHandoutKind;

/* Writes a PDF atomically. Fails if the lesson has a mistake. */
gboolean ps_handout_write (const PsLesson *lesson, PsHandoutKind kind, const char *path,
                           GCancellable *cancellable, GError **error);

/* The worksheet's text alone. */
gboolean ps_document_add_lesson (PsDocument *document, const PsLesson *lesson,
                                 GCancellable *cancellable, GError **error);

/* What the two kinds share. `steps` are of PsPlayedStep. */

gboolean ps_slides_write (const GPtrArray *steps, GOutputStream *stream, GCancellable *cancellable,
                          GError **error);

char *ps_handout_word_title (const PsLessonAttempt *attempt); /* with the step's number */
char *ps_handout_word_option (const PsLessonAttempt *attempt, guint option); /* with its letter */
char *ps_handout_word_layer (const PsLessonSetup *setup);
/* A line for each term that no earlier step has; NULL if there is none. */
char *ps_handout_word_terms (const PsLessonAttempt *attempt);
/* The answer and then the moral, as lines; NULL if the step has neither. */
char *ps_handout_word_answer (const PsLessonAttempt *attempt);
const char *ps_handout_get_caveat (void);
