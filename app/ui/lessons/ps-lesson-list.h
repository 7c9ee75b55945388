/* The rows of the list of lessons, each with the reader's progress. */

#pragma once

#include "app/lessons/ps-lesson.h"

#include <adwaita.h>

/* Lists the lessons that are built in, those in the user's folder, and those at `other_paths`. A
 * file is read afresh, and one with a mistake gets a row that names it. Returns the lessons. */
GPtrArray *ps_lesson_list_fill (GtkListBox *list, const GPtrArray *other_paths, GVariant *progress);

/* Of a row that can be activated. */
const PsLesson *ps_lesson_row_get_lesson (GtkListBoxRow *row);
