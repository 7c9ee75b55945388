/* The protobuf wire format, a field at a time. */

#pragma once

#include <glib.h>
#include <protobuf-c/protobuf-c.h>

typedef struct
{
  const guint8 *at;
  const guint8 *end;
} PsWireCursor;

typedef struct
{
  guint64 number;
  ProtobufCWireType wire_type;
  const guint8 *start; /* of the tag */
  const guint8 *tag_end;
  PsWireCursor contents; /* ends where the field does */
} PsWireField;

/* Steps over the contents without touching them. FALSE at the end, or if the field is damaged. */
gboolean ps_wire_read_field (PsWireCursor *cursor, PsWireField *field);

void ps_wire_add_int (GByteArray *message, guint number, gint64 value);
/* Only the tag and the length; the contents are to follow. */
void ps_wire_add_header (GByteArray *message, guint number, guint64 length);
void ps_wire_add_bytes (GByteArray *message, guint number, gconstpointer data, gsize length);
void ps_wire_add_text (GByteArray *message, guint number, const char *text);
