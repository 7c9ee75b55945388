/* The glossary, searchable, in a window that stays open beside the main one. */

#pragma once

#include <adwaita.h>

#define PS_TYPE_GLOSSARY_WINDOW (ps_glossary_window_get_type ())
G_DECLARE_FINAL_TYPE (PsGlossaryWindow, ps_glossary_window, PS, GLOSSARY_WINDOW, AdwWindow)

/* Opens the glossary of `parent`, or raises it. */
PsGlossaryWindow *ps_glossary_window_present (GtkWindow *parent);
