/* The glossary, searchable, in a window that stays open beside the main one. */

#pragma once

#include <adwaita.h>

#define PS_TYPE_GLOSSARY_DIALOG (ps_glossary_dialog_get_type ())
G_DECLARE_FINAL_TYPE (PsGlossaryDialog, ps_glossary_dialog, PS, GLOSSARY_DIALOG, AdwWindow)

/* Opens the glossary of `parent`, or raises it. */
PsGlossaryDialog *ps_glossary_dialog_present (GtkWindow *parent);
