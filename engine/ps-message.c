#include "config.h"

#include "engine/ps-message.h"

#include "engine/ps-text.h"
#include "engine/ps-untranslated.h"

#include <string.h>

#define MAX_ARGS 8

typedef struct
{
  char *text; /* a string, or an integer in decimal */
  PsMessage *message;
} Argument;

struct PsMessage
{
  const char *format;
  const char *plural; /* or NULL */
  guint64 count;
  Argument args[MAX_ARGS];
  char *worded[2]; /* in English, and translated; made on demand */
};

/* The letter that ends the conversion at `percent`. */
static const char *
find_letter (const char *percent)
{
  return percent + 1 + strspn (percent + 1, "0123456789$lz");
}

/* The argument of the conversion at `percent`: the next, or the one that it names, as "%2$s". */
static guint
find_index (const char *percent, guint *n_used)
{
  const guint index = g_ascii_isdigit (percent[1]) ? (guint) (percent[1] - '1') : (*n_used)++;

  g_assert (index < MAX_ARGS && strchr ("psdiu", *find_letter (percent)) != NULL);

  return index;
}

/* NOLINTBEGIN(bugprone-branch-clone, clang-analyzer-valist.Uninitialized): the types differ. */
static guint64
take_integer (const char *letter, va_list *args)
{
  if (letter[-1] == 'l' && letter[-2] == 'l')
    return va_arg (*args, unsigned long long);
  if (letter[-1] == 'l' || letter[-1] == 'z')
    return *letter != 'u' ? (guint64) va_arg (*args, long) : va_arg (*args, unsigned long);

  return *letter != 'u' ? (guint64) va_arg (*args, int) : va_arg (*args, guint);
}

PsMessage *
ps_message_new_valist (const char *format, va_list args)
{
  PsMessage *message = g_atomic_rc_box_new0 (PsMessage);
  gboolean needs_count = g_str_has_prefix (format, PS_MESSAGE_PLURAL);
  const char *letters[MAX_ARGS + 1] = { NULL };
  guint n_used = 0;
  va_list rest;

  message->format = format + needs_count;
  message->plural = needs_count ? format + strlen (format) + 1 : NULL;

  for (const char *at = strchr (needs_count ? message->plural : format, '%'); at != NULL;
       at = strchr (find_letter (at) + 1, '%'))
    if (at[1] != '%')
      letters[find_index (at, &n_used)] = find_letter (at);

  va_copy (rest, args);
  for (guint i = 0; letters[i] != NULL; i++)
    if (*letters[i] == 'p')
      {
        message->args[i].message = ps_message_ref (va_arg (rest, PsMessage *));
      }
    else if (*letters[i] == 's')
      {
        message->args[i].text = ps_text_make_valid (va_arg (rest, const char *));
      }
    else
      {
        const guint64 number = take_integer (letters[i], &rest);

        message->args[i].text = *letters[i] != 'u'
                                    ? g_strdup_printf ("%" G_GINT64_FORMAT, (gint64) number)
                                    : g_strdup_printf ("%" G_GUINT64_FORMAT, number);
        message->count = needs_count ? number : message->count;
        needs_count = FALSE;
      }
  va_end (rest);

  return message;
}
/* NOLINTEND(bugprone-branch-clone, clang-analyzer-valist.Uninitialized) */

PsMessage *
ps_message_new (const char *format, ...)
{
  va_list args;

  va_start (args, format);
  PsMessage *message = ps_message_new_valist (format, args);
  va_end (args);

  return message;
}

PsMessage *
ps_message_ref (const PsMessage *message)
{
  return message != NULL ? g_atomic_rc_box_acquire ((PsMessage *) message) : NULL;
}

static void
message_clear (gpointer data)
{
  PsMessage *message = data;

  for (guint i = 0; i < MAX_ARGS; i++)
    {
      g_free (message->args[i].text);
      ps_message_unref (message->args[i].message);
    }

  g_free (message->worded[FALSE]);
  g_free (message->worded[TRUE]);
}

void
ps_message_unref (PsMessage *message)
{
  if (message != NULL)
    g_atomic_rc_box_release_full (message, message_clear);
}

static char *
word (const PsMessage *message)
{
  const char *format = message->plural != NULL ? g_dngettext (GETTEXT_PACKAGE, message->format,
                                                              message->plural, message->count)
                                               : g_dgettext (GETTEXT_PACKAGE, message->format);
  GString *text = g_string_new (NULL);
  guint n_used = 0;

  for (const char *at = format; *at != '\0'; at++)
    {
      if (*at != '%' || at[1] == '%')
        {
          g_string_append_c (text, *at);
          at += *at == '%';
          continue;
        }

      const Argument *argument = &message->args[find_index (at, &n_used)];

      g_string_append (text, argument->text != NULL ? argument->text
                                                    : ps_message_get_text (argument->message));
      at = find_letter (at);
    }

  return g_string_free (text, FALSE);
}

const char *
ps_message_get_text (const PsMessage *message)
{
  if (message == NULL)
    return NULL;

  char **worded = &((PsMessage *) message)->worded[ps_translation_is_in_use ()];

  if (g_once_init_enter (worded))
    g_once_init_leave (worded, word (message));

  return *worded;
}

void
ps_messages_take (PsMessages *messages, PsMessage *message)
{
  messages->items = g_renew (PsMessage *, messages->items, messages->len + 1);
  messages->items[messages->len++] = message;
}

void
ps_messages_clear (PsMessages *messages)
{
  while (messages->len > 0)
    ps_message_unref (messages->items[--messages->len]);

  g_clear_pointer (&messages->items, g_free);
}
