/* The main window, around one session. Its commands are actions:
 *
 *   view (s), pass (s), other-pass, question (u), show-inspector, point-at (s), toast (s)
 *   editor, inspector, presentation, baseline, lessons, inference, welcome   toggles
 *   undo, redo, copy-command, glossary
 *   open, open-path (ay), presets, preset (s), paste, cancel
 *   layer (u), pin-logged (u), set-dim (su), set-data-type (s), set-all (a{us})   for a model or
 * log save, save-as, export (s), export-layers (s), export-model, export-lesson (s) */

#pragma once

#include "app/sources/ps-source-args.h"
#include "app/ui/session/ps-session.h"
#include "app/ui/window/ps-application.h"

#define PS_TYPE_WINDOW (ps_window_get_type ())
G_DECLARE_FINAL_TYPE (PsWindow, ps_window, PS, WINDOW, AdwApplicationWindow)

PsWindow *ps_window_new (PsApplication *application, const PsProblem *problem);
PsSession *ps_window_get_session (PsWindow *self);

/* Loads a source off the main thread, asks about an unsaved edit, and shows it. Takes `args`. */
void ps_window_open (PsWindow *self, PsSourceArgs *args);

/* On failure a dialog says why, and the edit stays unsaved. */
gboolean ps_window_save_to (PsWindow *self, const char *path);

/* In the format of the path's ending, off the main thread. A picture is of the pass that is shown,
 * and a page or document compares with the baseline, if there is one. NULL does nothing. */
void ps_window_export_to (PsWindow *self, const char *path);
/* Likewise the opened ONNX model with faster pools; then a window lists the changes. */
void ps_window_export_model_to (PsWindow *self, const char *path);

/* The lesson under way as a PDF, likewise. */
void ps_window_export_slides_to (PsWindow *self, const char *path);
void ps_window_export_worksheet_to (PsWindow *self, const char *path);

typedef void (*PsWindowFunc) (PsWindow *self, gpointer user_data);

/* Calls `func` as soon as no unsaved edit would be lost: at once, or when the user has saved or
 * discarded it, or never. `destroy`, which may be NULL, is called in each case. */
void ps_window_confirm_discard (PsWindow *self, PsWindowFunc func, gpointer user_data,
                                GDestroyNotify destroy);

/* Brings the widget of that name into view and outlines it, until the next call; NULL points at
 * nothing. Fields are named by their JSON keys. FALSE if there is no such widget. */
gboolean ps_window_point_at (PsWindow *self, const char *name);
