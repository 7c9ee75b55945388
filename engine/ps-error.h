/* The domain of the errors that a user's input can cause. */

#pragma once

#include "engine/ps-message.h"

#define PS_ERROR (ps_error_quark ())

typedef enum
{
  PS_ERROR_PARSE,       /* the bytes are not what they claim to be */
  PS_ERROR_VALUE,       /* a key or flag has a value that it cannot take */
  PS_ERROR_SHAPE,       /* sizes that do not fit together */
  PS_ERROR_LIMIT,       /* past one of Poolscope's stated limits */
  PS_ERROR_NO_PLAN,     /* no legal partition, or an illegal pin */
  PS_ERROR_UNSUPPORTED, /* well formed, but not something that Poolscope plans */
} PsError;

GQuark ps_error_quark (void);

/* As g_set_error() and g_prefix_error(), but written as for ps_message_new(), so that whoever keeps
 * the error can word it again. */
void ps_set_error (GError **error, PsError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
void ps_prefix_error (GError **error, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* What to keep of an error. One that was made or prefixed in another way keeps its language. */
PsMessage *ps_message_from_error (const GError *error);
