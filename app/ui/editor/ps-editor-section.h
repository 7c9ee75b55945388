/* A part of the editor that folds away. Its children in a template become its rows, and the action
 * `section.expand` opens it. */

#pragma once

#include <adwaita.h>

#define PS_TYPE_EDITOR_SECTION (ps_editor_section_get_type ())
G_DECLARE_FINAL_TYPE (PsEditorSection, ps_editor_section, PS, EDITOR_SECTION, GtkBox)

void ps_editor_section_append (PsEditorSection *self, GtkWidget *row);

/* A few words beside the title, so that a folded section hides no surprise. */
void ps_editor_section_set_badge (PsEditorSection *self, const char *badge);
