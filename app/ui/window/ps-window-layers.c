/* The window's commands for an opened model or log. */

#include "app/ui/window/ps-window-private.h"

static void
edit_layer (PsWindow *self, gpointer index_pointer)
{
  const PsLayers *layers = ps_session_get_layers (self->session);
  guint index = GPOINTER_TO_UINT (index_pointer);

  ps_session_open (self->session, &ps_layers_get (layers, index)->problem, layers, index);
}

static void
edit_and_show_layer (PsWindow *self, gpointer index)
{
  edit_layer (self, index);
  ps_window_show_view (self, "tiles");
}

static void
open_layer (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  guint index = g_variant_get_uint32 (parameter);

  if (index == ps_session_get_layer_index (PS_WINDOW (window)->session))
    ps_window_show_view (window, "tiles");
  else
    ps_window_confirm_discard (window, edit_and_show_layer, GUINT_TO_POINTER (index), NULL);
}

static void
edit_pinned_layer (PsWindow *self, gpointer index)
{
  edit_layer (self, index);

  PsProblem problem = ps_layer_pin_logged (
      ps_layers_get (ps_session_get_layers (self->session), GPOINTER_TO_UINT (index)));

  ps_session_set_problem (self->session, &problem);
}

static void
pin_logged (GSimpleAction *action, GVariant *index, gpointer window)
{
  ps_window_confirm_discard (window, edit_pinned_layer,
                             GUINT_TO_POINTER (g_variant_get_uint32 (index)), NULL);
}

/* Arguments that read the same file again; NULL if the layers came from none. */
static PsSourceArgs *
copy_source (PsWindow *self)
{
  const PsSourceArgs *origin = ps_session_get_origin (self->session);

  if (origin == NULL || origin->path == NULL)
    return NULL;

  PsSourceArgs *args = ps_source_args_new ();
  GHashTableIter dims;
  gpointer name;
  gpointer size;

  args->path = g_strdup (origin->path);
  args->pin_logged = origin->pin_logged;
  ps_flags_merge (&args->flags, &origin->flags);
  for (g_hash_table_iter_init (&dims, origin->dims); g_hash_table_iter_next (&dims, &name, &size);)
    g_hash_table_insert (args->dims, g_strdup (name), size);
  return args;
}

static void
set_dim (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  PsSourceArgs *args = copy_source (window);
  char *name;
  guint32 size;

  if (args == NULL)
    return;

  g_variant_get (parameter, "(su)", &name, &size);
  g_hash_table_insert (args->dims, name, GUINT_TO_POINTER (size));
  ps_window_open (window, args);
}

static void
set_data_type (GSimpleAction *action, GVariant *dtype, gpointer window)
{
  g_autoptr (PsSourceArgs) args = copy_source (window);
  const char *const words[] = { "--data-type", g_variant_get_string (dtype, NULL), NULL };
  g_auto (PsFlags) flags = { 0 };
  guint n_used;

  if (args == NULL || !ps_flags_take (&flags, words, &n_used, NULL))
    return;

  ps_flags_merge (&args->flags, &flags);
  ps_window_open (window, g_steal_pointer (&args));
}

/* By PsKey. An empty text leaves the key to the file. */
static void
set_all (GSimpleAction *action, GVariant *settings, gpointer window)
{
  PsSourceArgs *args = copy_source (window);
  GVariantIter iter;
  const char *text;
  guint32 key;

  if (args == NULL)
    return;

  for (g_variant_iter_init (&iter, settings); g_variant_iter_next (&iter, "{u&s}", &key, &text);)
    if (key < PS_N_KEYS)
      {
        g_free (args->flags.values[key][0]);
        args->flags.values[key][0] = *text != '\0' ? g_strdup (text) : NULL;
      }
  ps_window_open (window, args);
}

void
ps_window_add_layer_actions (PsWindow *self)
{
  static const GActionEntry entries[] = {
    { "layer", open_layer, "u" },    { "pin-logged", pin_logged, "u" },
    { "set-dim", set_dim, "(su)" },  { "set-data-type", set_data_type, "s" },
    { "set-all", set_all, "a{us}" },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
}
