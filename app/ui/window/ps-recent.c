#include "config.h"

#include "app/ui/window/ps-recent.h"

#include <glib/gi18n-lib.h>

#define KEY "recent-files"
#define MAX_FILES 10

static void
rewrite (GSettings *settings, const char *path, gboolean put_first)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autofree char *uri = g_filename_to_uri (absolute, NULL, NULL);
  g_auto (GStrv) old = g_settings_get_strv (settings, KEY);
  const char *uris[MAX_FILES + 1] = { put_first ? uri : NULL };
  guint n_uris = put_first;

  for (guint i = 0; old[i] != NULL && n_uris < MAX_FILES; i++)
    if (!g_str_equal (old[i], uri))
      uris[n_uris++] = old[i];
  g_settings_set_strv (settings, KEY, uris);
}

void
ps_recent_add (GSettings *settings, const char *path)
{
  rewrite (settings, path, TRUE);
}

void
ps_recent_remove (GSettings *settings, const char *path)
{
  rewrite (settings, path, FALSE);
}

static void
append_file (GMenu *menu, const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *folder_name = g_filename_display_basename (folder);
  g_autofree char *name = g_filename_display_basename (path);
  g_autoptr (GString) label = g_string_new (NULL);

  g_string_printf (label, "%s — %s", name, folder_name);
  g_string_replace (label, "_", "__", 0); /* or it would mark a mnemonic */

  g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);

  g_menu_item_set_action_and_target_value (item, "win.open-path", g_variant_new_bytestring (path));
  g_menu_append_item (menu, item);
}

static void
fill_menu (GMenu *menu, const char *key, GSettings *settings)
{
  g_auto (GStrv) uris = g_settings_get_strv (settings, key);

  g_menu_remove_all (menu);
  for (guint i = 0; uris[i] != NULL; i++)
    {
      g_autofree char *path = g_filename_from_uri (uris[i], NULL, NULL);

      if (path != NULL)
        append_file (menu, path);
    }

  /* An item whose action does not exist is greyed. */
  if (uris[0] == NULL)
    g_menu_append (menu, _ ("No Recent Files"), "win.none");
}

GMenuModel *
ps_recent_menu_new (GSettings *settings)
{
  GMenu *menu = g_menu_new ();

  g_signal_connect_object (settings, "changed::" KEY, G_CALLBACK (fill_menu), menu,
                           G_CONNECT_SWAPPED);
  fill_menu (menu, KEY, settings);
  return G_MENU_MODEL (menu);
}
