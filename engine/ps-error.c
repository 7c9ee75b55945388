/* An error of this domain carries its sentence as a PsMessage, beside the worded text. */

#include "engine/ps-error.h"

typedef struct
{
  PsMessage *message; /* NULL if g_set_error() made the error */
  const char *text;   /* as it was worded for the error */
} PsErrorPrivate;

static void
ps_error_private_init (PsErrorPrivate *private)
{
  *private = (PsErrorPrivate){ NULL };
}

static void
ps_error_private_copy (const PsErrorPrivate *from, PsErrorPrivate *to)
{
  *to = (PsErrorPrivate){ ps_message_ref (from->message), from->text };
}

static void
ps_error_private_clear (PsErrorPrivate *private)
{
  ps_message_unref (private->message);
}

G_DEFINE_EXTENDED_ERROR (PsError, ps_error)

/* Takes `message`. */
static void
reword (GError *error, PsMessage *message)
{
  g_free (error->message);
  error->message = g_strdup (ps_message_get_text (message));

  if (error->domain == PS_ERROR)
    {
      PsErrorPrivate *private = ps_error_get_private (error);

      ps_error_private_clear (private);
      *private = (PsErrorPrivate){ message, ps_message_get_text (message) };
    }
  else
    {
      ps_message_unref (message);
    }
}

void
ps_set_error (GError **error, PsError code, const char *format, ...)
{
  va_list args;

  if (error == NULL)
    return;

  g_set_error_literal (error, PS_ERROR, code, "");
  va_start (args, format);
  reword (*error, ps_message_new_valist (format, args));
  va_end (args);
}

void
ps_prefix_error (GError **error, const char *format, ...)
{
  va_list args;

  if (error == NULL || *error == NULL)
    return;

  va_start (args, format);
  g_autoptr (PsMessage) prefix = ps_message_new_valist (format, args);
  va_end (args);

  g_autoptr (PsMessage) rest = ps_message_from_error (*error);

  reword (*error, ps_message_new ("%p%p", prefix, rest));
}

PsMessage *
ps_message_from_error (const GError *error)
{
  const PsErrorPrivate *private = error->domain == PS_ERROR ? ps_error_get_private (error) : NULL;

  if (private != NULL && g_strcmp0 (private->text, error->message) == 0)
    return ps_message_ref (private->message);

  return ps_message_new ("%s", error->message);
}
