/* A table of layouts for each thread, because Pango's objects must stay on theirs. */

#include "app/charts/toolkit/ps-typeset.h"

/* Several windows' worth of labels. A full table starts afresh. */
#define MAX_LAYOUTS 1024

typedef struct
{
  PangoContext *contexts[2]; /* for pixels, and for vectors */
  GHashTable *layouts;       /* by all that shapes them */
} Typesetter;

static void
typesetter_free (gpointer data)
{
  Typesetter *self = data;

  g_hash_table_unref (self->layouts);
  g_object_unref (self->contexts[0]);
  g_object_unref (self->contexts[1]);
  g_free (self);
}

static PangoContext *
context_new (gboolean vector)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_t *options = cairo_font_options_create ();

  /* Fixed options make text measure the same whatever surface it is later drawn on. */
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style (options,
                                     vector ? CAIRO_HINT_STYLE_NONE : CAIRO_HINT_STYLE_SLIGHT);
  cairo_font_options_set_hint_metrics (options,
                                       vector ? CAIRO_HINT_METRICS_OFF : CAIRO_HINT_METRICS_ON);
  pango_cairo_context_set_font_options (context, options);
  cairo_font_options_destroy (options);
  pango_context_set_round_glyph_positions (context, !vector);

  return context;
}

static Typesetter *
get_typesetter (void)
{
  static GPrivate current = G_PRIVATE_INIT (typesetter_free);
  Typesetter *self = g_private_get (&current);

  if (self == NULL)
    {
      self = g_new (Typesetter, 1);
      self->contexts[0] = context_new (FALSE);
      self->contexts[1] = context_new (TRUE);
      self->layouts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
      g_private_set (&current, self);
    }

  return self;
}

static PangoLayout *
layout_new (PangoContext *context, const char *family, PsTypeSpec spec, const char *text)
{
  PangoLayout *layout = pango_layout_new (context);
  PangoFontDescription *font = pango_font_description_new ();

  pango_font_description_set_family (font, family);
  pango_font_description_set_absolute_size (font, spec.size);
  pango_font_description_set_weight (font, spec.bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description (layout, font);
  pango_font_description_free (font);

  pango_layout_set_auto_dir (layout, FALSE);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_width (layout, spec.width);
  pango_layout_set_ellipsize (layout, spec.wrap ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_alignment (layout, spec.alignment);
  pango_layout_set_text (layout, text, -1);

  return layout;
}

PangoLayout *
ps_typeset (const PsChartTheme *theme, PsTypeSpec spec, const char *text)
{
  Typesetter *self = get_typesetter ();
  g_autofree char *key =
      g_strdup_printf ("%d %d %d %d %d %d %s\n%s", theme->vector, spec.size, spec.width, spec.bold,
                       spec.wrap, (int) spec.alignment, theme->font_family, text);
  PangoLayout *layout = g_hash_table_lookup (self->layouts, key);

  if (layout != NULL)
    return layout;

  if (g_hash_table_size (self->layouts) >= MAX_LAYOUTS)
    g_hash_table_remove_all (self->layouts);
  layout = layout_new (self->contexts[theme->vector != FALSE], theme->font_family, spec, text);
  g_hash_table_insert (self->layouts, g_steal_pointer (&key), layout);

  return layout;
}
