/* Where the problem came from: its file, or the list of layers that it is one of. */

#include "app/ui/session/ps-session-private.h"

#include "app/system/ps-atomic-file.h"

static void
keep_layers (PsSession *self, const PsLayers *layers, guint index)
{
  g_autoptr (PsLayers) old G_GNUC_UNUSED = self->source.layers;

  self->source.layers = layers != NULL ? ps_layers_ref (layers) : NULL;
  self->source.layer_index = layers != NULL ? index : PS_NONE;
  g_signal_emit_by_name (self, "layers-changed");
}

void
ps_session_open (PsSession *self, const PsProblem *problem, const PsLayers *layers, guint index)
{
  g_clear_pointer (&self->source.path, g_free);
  self->source.saved = *problem;
  ps_session_drop_tensors (self);
  ps_session_reset_draft (self, problem);
  keep_layers (self, layers, index);
}

void
ps_session_set_layers (PsSession *self, const PsLayers *layers)
{
  keep_layers (self, layers, PS_NONE);
}

const PsLayers *
ps_session_get_layers (PsSession *self)
{
  return self->source.layers;
}

guint
ps_session_get_layer_index (PsSession *self)
{
  return self->source.layer_index;
}

void
ps_session_take_origin (PsSession *self, PsSourceArgs *origin)
{
  g_clear_pointer (&self->source.origin, ps_source_args_free);
  self->source.origin = origin;
}

const PsSourceArgs *
ps_session_get_origin (PsSession *self)
{
  return self->source.origin;
}

static const char *
get_origin_path (PsSession *self)
{
  return self->source.origin != NULL ? self->source.origin->path : NULL;
}

void
ps_session_note_baseline_path (PsSession *self)
{
  const char *path = self->source.path != NULL ? self->source.path : get_origin_path (self);

  g_free (self->source.baseline_path);
  self->source.baseline_path = g_strdup (ps_session_get_baseline (self) != NULL ? path : NULL);
}

gboolean
ps_session_check_output (PsSession *self, const char *path, GError **error)
{
  return ps_check_keeps_input (path, self->source.path, error)
         && ps_check_keeps_input (path, get_origin_path (self), error)
         && ps_check_keeps_input (path, self->source.baseline_path, error);
}

void
ps_session_mark_saved (PsSession *self, const char *path, const PsProblem *problem)
{
  g_autofree char *old_path G_GNUC_UNUSED = self->source.path;

  self->source.path = g_strdup (path);
  self->source.saved = *problem;
  ps_session_end_edit (self);
  g_signal_emit_by_name (self, "state-changed");
}

const char *
ps_session_get_path (PsSession *self)
{
  return self->source.path;
}

gboolean
ps_session_is_dirty (PsSession *self)
{
  return !ps_problem_equal (ps_session_get_problem (self), &self->source.saved)
         || (ps_session_get_valid_draft (self) == NULL && ps_session_can_undo (self));
}
