#include "config.h"

#include "engine/formats/onnx/ps-wire.h"

static gboolean
read_varint (PsWireCursor *cursor, guint64 *value)
{
  *value = 0;

  for (guint shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7)
    {
      guint8 byte = *cursor->at++;

      *value |= (guint64) (byte & 0x7f) << shift;
      if (byte < 0x80)
        return TRUE;
    }

  return FALSE;
}

gboolean
ps_wire_read_field (PsWireCursor *cursor, PsWireField *field)
{
  const guint8 *start = cursor->at;
  guint64 tag = 0;
  guint64 length = 0;
  guint64 ignored = 0;

  if (!read_varint (cursor, &tag) || tag >> 3 == 0 || tag > G_MAXUINT32)
    return FALSE;

  *field = (PsWireField){ tag >> 3, tag & 7, start, cursor->at };

  switch (field->wire_type)
    {
    case PROTOBUF_C_WIRE_TYPE_VARINT:
      if (!read_varint (cursor, &ignored))
        return FALSE;
      break;
    case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED:
      if (!read_varint (cursor, &length))
        return FALSE;
      break;
    case PROTOBUF_C_WIRE_TYPE_32BIT:
      length = 4;
      break;
    case PROTOBUF_C_WIRE_TYPE_64BIT:
      length = 8;
      break;
    default:
      return FALSE;
    }

  if (length > (guint64) (cursor->end - cursor->at))
    return FALSE;

  field->contents = (PsWireCursor){ cursor->at, cursor->at + length };
  cursor->at += length;

  return TRUE;
}

static void
add_varint (GByteArray *message, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_byte_array_append (message, &(guint8){ value | 0x80 }, 1);
  g_byte_array_append (message, &(guint8){ value }, 1);
}

void
ps_wire_add_int (GByteArray *message, guint number, gint64 value)
{
  add_varint (message, number << 3 | PROTOBUF_C_WIRE_TYPE_VARINT);
  add_varint (message, value);
}

void
ps_wire_add_header (GByteArray *message, guint number, guint64 length)
{
  add_varint (message, number << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
  add_varint (message, length);
}

void
ps_wire_add_bytes (GByteArray *message, guint number, gconstpointer data, gsize length)
{
  ps_wire_add_header (message, number, length);
  g_byte_array_append (message, data, length);
}

void
ps_wire_add_text (GByteArray *message, guint number, const char *text)
{
  ps_wire_add_bytes (message, number, text, strlen (text));
}
