/* Conditions: comparisons such as "gain at-least 2", joined by "and". */

#pragma once

#include <glib.h>

/* The figure of that name; NAN if there is none. */
typedef double (*PsOperandFunc) (const char *name, gpointer user_data);

/* Fails if the condition is malformed, or a figure is missing. With no `get_operand`, it checks the
 * form alone. `holds` may be NULL. */
gboolean ps_condition_evaluate (const char *condition, PsOperandFunc get_operand,
                                gpointer user_data, gboolean *holds, GError **error);

void ps_refuse_figure (const char *name, GError **error);
