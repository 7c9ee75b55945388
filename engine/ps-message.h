/* A sentence as data: its untranslated text and its arguments. It is worded when it is shown, in
 * the language of that moment, so one result serves a person in German and JSON in English.
 *
 * Write it as for printf(), with N_() where you would write _():
 *
 *     ps_message_new (N_ ("Its elements are %s."), type)
 *     ps_message_new (NN_ ("%u pass is left out.", "%u passes are left out."), n)
 *     ps_message_new (N_ ("It has no plan: %p"), reason)
 *
 * The first integer chooses the plural. %p is another message. There are no other conversions than
 * these, %s and those of integers, and no widths. A message does not change, so threads can share
 * it. */

#pragma once

#include <glib.h>

typedef struct PsMessage PsMessage;

/* The compiler checks the arguments against the first text, and the second is kept. */
G_GNUC_FORMAT (1)
static inline const char *
ps_message_check_as (const char *checked, const char *kept)
{
  return kept;
}

#define PS_MESSAGE_PLURAL "\001"
#define NN_(one, many) ps_message_check_as (many, PS_MESSAGE_PLURAL one "\0" many)

/* `format` is static. Strings are copied, and made valid UTF-8. */
PsMessage *ps_message_new (const char *format, ...) G_GNUC_PRINTF (1, 2);
PsMessage *ps_message_new_valist (const char *format, va_list args) G_GNUC_PRINTF (1, 0);

/* These three take NULL. */
PsMessage *ps_message_ref (const PsMessage *message);
void ps_message_unref (PsMessage *message);

/* In English inside a PsUntranslated, and else in the user's language. It lives as long as the
 * message. */
const char *ps_message_get_text (const PsMessage *message);

/* A list that owns its messages. */
typedef struct
{
  PsMessage **items;
  guint len;
} PsMessages;

void ps_messages_take (PsMessages *messages, PsMessage *message);
void ps_messages_clear (PsMessages *messages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsMessage, ps_message_unref)
