/* protobuf-c copies everything that it is given, unknown fields too, and recurses as deep as the
 * file nests. So one pass over the wire format first copies out the fields of our schema, less
 * large payloads, within limits on depth and size. It steps over weights without reading them, and
 * their pages of a mapped file are never loaded. */

#include "config.h"

#include "engine/formats/onnx/ps-onnx-wire.h"

#include <glib/gi18n-lib.h>

#include "engine/formats/onnx/ps-wire.h"
#include "engine/ps-error.h"

/* A level of subgraphs is a node, an attribute and a graph. The rest is for the innermost's types.
 */
#define MAX_DEPTH (3 * PS_ONNX_MAX_NESTING + 6)
#define LENGTH_BYTES 5
#define ALLOCATION_OVERHEAD_BYTES 32

typedef struct
{
  GByteArray *kept;
  guint64 unpacked_bytes; /* what protobuf-c will allocate, roughly */
  guint64 n_fields;
  GCancellable *cancellable;
} Stripper;

void
ps_onnx_set_nesting_error (GError **error)
{
  ps_set_error (
      error, PS_ERROR_LIMIT,
      N_ ("The model nests subgraphs or functions more than %d deep, which is Poolscope’s "
          "limit. Export the part that holds the pooling layers."),
      PS_ONNX_MAX_NESTING);
}

void
ps_onnx_set_size_error (GError **error)
{
  ps_set_error (error, PS_ERROR_LIMIT,
                N_ ("The model has more nodes and tensors than Poolscope reads. Export the "
                    "part that holds the pooling layers."));
}

static gboolean
fail_as_damaged (GError **error)
{
  ps_set_error (error, PS_ERROR_PARSE,
                N_ ("The file is not a whole ONNX model: it is cut short, damaged or of "
                    "another kind. Export or copy the model again."));
  return FALSE;
}

/* The data of a tensor, or an attribute's text, in which some runtimes store compiled code. */
static gboolean
is_payload (const ProtobufCMessageDescriptor *message, const ProtobufCFieldDescriptor *field)
{
  if (message == &onnx__attribute__descriptor)
    return field->offset == offsetof (Onnx__Attribute, text);

  return message == &onnx__tensor__descriptor && field->offset != offsetof (Onnx__Tensor, dims)
         && field->offset != offsetof (Onnx__Tensor, type)
         && field->offset != offsetof (Onnx__Tensor, name)
         && field->offset != offsetof (Onnx__Tensor, external);
}

static gboolean
charge (Stripper *stripper, guint64 size_bytes, GError **error)
{
  stripper->unpacked_bytes += size_bytes + ALLOCATION_OVERHEAD_BYTES;
  if (stripper->unpacked_bytes <= PS_ONNX_MAX_STRUCTURE_MIB << 20)
    return TRUE;

  ps_onnx_set_size_error (error);
  return FALSE;
}

static gboolean
keep_scalars (Stripper *stripper, const PsWireField *field, ProtobufCType type, GError **error)
{
  gsize size = field->contents.end - field->start;
  /* One byte of a packed list can unpack to eight. */
  gsize growth = type == PROTOBUF_C_TYPE_STRING || type == PROTOBUF_C_TYPE_BYTES ? 2 : 8;

  if (!charge (stripper, size * growth, error))
    return FALSE;

  g_byte_array_append (stripper->kept, field->start, size);
  return TRUE;
}

static gboolean strip_message (Stripper *stripper, PsWireCursor cursor,
                               const ProtobufCMessageDescriptor *message, guint depth,
                               GError **error);

/* The length is known only afterwards, so it gets a fixed width: a varint may be padded. */
static gboolean
keep_message (Stripper *stripper, const PsWireField *field,
              const ProtobufCMessageDescriptor *message, guint depth, GError **error)
{
  GByteArray *kept = stripper->kept;

  if (field->wire_type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
    return fail_as_damaged (error);

  if (depth > MAX_DEPTH)
    {
      ps_onnx_set_nesting_error (error);
      return FALSE;
    }

  g_byte_array_append (kept, field->start, field->tag_end - field->start);
  g_byte_array_set_size (kept, kept->len + LENGTH_BYTES);

  guint start = kept->len;

  if (!charge (stripper, message->sizeof_message, error)
      || !strip_message (stripper, field->contents, message, depth, error))
    return FALSE;

  for (guint i = 0; i < LENGTH_BYTES; i++)
    kept->data[start - LENGTH_BYTES + i] =
        ((kept->len - start) >> (7 * i) & 0x7f) | (i + 1 < LENGTH_BYTES ? 0x80 : 0);

  return TRUE;
}

static gboolean
strip_message (Stripper *stripper, PsWireCursor cursor, const ProtobufCMessageDescriptor *message,
               guint depth, GError **error)
{
  guint64 payload_bytes = 0;
  guint32 seen = 0;

  while (cursor.at < cursor.end)
    {
      PsWireField field;

      if (!ps_wire_read_field (&cursor, &field))
        return fail_as_damaged (error);

      if (stripper->n_fields++ % 65536 == 0
          && g_cancellable_set_error_if_cancelled (stripper->cancellable, error))
        return FALSE;

      const ProtobufCFieldDescriptor *known =
          protobuf_c_message_descriptor_get_field (message, field.number);

      if (known == NULL)
        continue;

      /* No exporter repeats a single field, and protobuf-c merges repeats in quadratic time. */
      guint32 bit = 1U << (known - message->fields);

      if (known->label != PROTOBUF_C_LABEL_REPEATED && (seen & bit) != 0)
        return fail_as_damaged (error);
      seen |= bit;

      if (is_payload (message, known))
        {
          payload_bytes += cursor.at - field.start;
          if (payload_bytes > PS_ONNX_MAX_PAYLOAD_BYTES)
            continue;
        }

      if (known->type == PROTOBUF_C_TYPE_MESSAGE
              ? !keep_message (stripper, &field, known->descriptor, depth + 1, error)
              : !keep_scalars (stripper, &field, known->type, error))
        return FALSE;
    }

  return TRUE;
}

Onnx__Model *
ps_onnx_model_new (GBytes *bytes, GCancellable *cancellable, GError **error)
{
  gsize size = 0;
  const guint8 *data = g_bytes_get_data (bytes, &size);

  if (size == 0)
    {
      ps_set_error (error, PS_ERROR_PARSE, N_ ("The file is empty, so it is not an ONNX model."));
      return NULL;
    }

  g_autoptr (GByteArray) kept = g_byte_array_new ();
  Stripper stripper = { .kept = kept, .cancellable = cancellable };

  if (!strip_message (&stripper, (PsWireCursor){ data, data + size }, &onnx__model__descriptor, 0,
                      error))
    return NULL;

  g_autoptr (Onnx__Model) model = onnx__model__unpack (NULL, kept->len, kept->data);

  if (model == NULL || model->graph == NULL)
    {
      fail_as_damaged (error);
      return NULL;
    }

  return g_steal_pointer (&model);
}

void
ps_onnx_model_free (Onnx__Model *model)
{
  onnx__model__free_unpacked (model, NULL);
}
