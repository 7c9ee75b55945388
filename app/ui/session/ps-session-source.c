/* Where the problem came from: its file, or the list of layers that it is one of. */

#include "app/ui/session/ps-session-private.h"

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
