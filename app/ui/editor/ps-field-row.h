/* One key of a problem in the editor: its title, a control that suits its kind (for a shape, an
 * entry for each dimension), and the reason when the session's error is about it.
 *
 * Properties, for templates: `key`, its name in JSON, which also names the widget; `title`; `term`,
 * a glossary entry for the tooltip; and `wide`, to give the control the whole row. */

#pragma once

#include "app/ui/session/ps-session.h"

#include <adwaita.h>

#define PS_TYPE_FIELD_ROW (ps_field_row_get_type ())
G_DECLARE_FINAL_TYPE (PsFieldRow, ps_field_row, PS, FIELD_ROW, GtkBox)

/* Once, when its properties are set. The row then follows the session by itself. */
void ps_field_row_bind (PsFieldRow *self, PsSession *session);

PsKey ps_field_row_get_key (PsFieldRow *self);
