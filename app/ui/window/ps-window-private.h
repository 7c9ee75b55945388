/* What the files that implement PsWindow share. */

#pragma once

#include "app/ui/session/ps-job.h"
#include "app/ui/summary/ps-status-bar.h"
#include "app/ui/widgets/ps-dialogs.h"
#include "app/ui/window/ps-window.h"

/* Long work, with its progress in the status bar. */
typedef struct
{
  PsWindow *window;
  PsJob *job;
  char *label;
} PsWindowTask;

struct _PsWindow
{
  AdwApplicationWindow parent_instance;

  GtkWidget *header_bar;
  AdwWindowTitle *title;
  AdwSplitButton *open_button;
  GtkMenuButton *presets_button;
  GtkWidget *end_presentation_button;
  AdwToastOverlay *toasts;
  AdwBin *welcome;
  AdwBin *slide_bin;
  AdwBin *lessons_bin;
  AdwFlap *editor_flap;
  AdwBin *editor_bin;
  GtkWidget *results;
  AdwBin *summary_bin;
  AdwBin *navigator_bin;
  AdwFlap *inspector_flap;
  AdwBin *inspector_bin;
  GtkStack *views;
  AdwBin *diagnostics_bin;
  AdwBin *status_bin;

  PsSession *session;
  GSettings *settings;
  PsStatusBar *status_bar;
  GtkWidget *pointed_at; /* weak */
  AdwToast *toast;       /* that is showing, or NULL */
  guint dimming_source;
  guint waiting_source;
  gboolean presenting;
  gboolean editor_was_shown; /* before presenting */

  PsWindowTask opening;
  PsWindowTask exporting;
  gboolean closes_after_export;

  GtkWindow *question; /* weak */
  struct
  {
    PsWindowFunc func;
    gpointer data;
    GDestroyNotify destroy;
  } pending; /* waits for the answer to the question, and then perhaps for a file's name */
};

void ps_window_add_actions (PsWindow *self);
void ps_window_add_presentation (PsWindow *self);
void ps_window_add_open_actions (PsWindow *self);
void ps_window_add_save_actions (PsWindow *self);
void ps_window_add_layer_actions (PsWindow *self);
void ps_window_add_export_actions (PsWindow *self);
void ps_window_enable_action (PsWindow *self, const char *name, gboolean enabled);

/* `id` is as for ps_session_request_view(). */
void ps_window_show_view (PsWindow *self, const char *id);
void ps_window_show_toast (PsWindow *self, const char *plain_text);

/* In ps-window-task.c. */

/* Runs a job whose owner is the task, in place of the one before, and takes `label`. The job's
 * `progress` is ps_window_task_show_progress(), and its `done` calls ps_window_task_end(). */
void ps_window_task_start (PsWindowTask *task, char *label, const PsJobClass *klass,
                           gpointer input);
void ps_window_task_show_progress (gpointer owner, double fraction);
void ps_window_task_end (PsWindowTask *task);
/* The one that the status bar shows and cancels. */
PsWindowTask *ps_window_get_front_task (PsWindow *self);

/* In ps-window-save.c. */

/* Shows the dialog as the window's one question. Closing it answers "cancel". */
void ps_window_ask (PsWindow *self, AdwMessageDialog *dialog,
                    void (*on_answer) (PsWindow *self, const char *response));
/* Goes on with what is pending, or drops it. */
void ps_window_settle_pending (PsWindow *self, gboolean go_on);

/* In ps-window-export.c: asks whether to wait for the export that is under way, then closes. */
void ps_window_ask_about_export (PsWindow *self);
