/* The domain of the errors that a user's input can cause. */

#pragma once

#include <glib.h>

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
