/* Data on the move: counted by tile as transfers, or spelled out as strided blocks. */

#pragma once

#include <glib.h>

#define PS_NONE G_MAXUINT32

typedef struct
{
  guint32 first;
  guint32 count;
} PsRange;

/* Tiles that take the very same data all listen to one message. */
typedef enum
{
  PS_DELIVERY_SINGLE,
  PS_DELIVERY_FIRST, /* later transfers of the step repeat this one */
  PS_DELIVERY_REPEAT,
} PsDelivery;

/* Everything that one move takes from one tile. The two tiles are equal for local data. */
typedef struct
{
  guint32 src_tile;
  guint32 dst_tile;
  guint64 n_elements;
  guint64 n_runs;       /* stretches that are contiguous at both ends */
  gboolean is_constant; /* zeros for padding channels, weights or scales */
  PsDelivery delivery;
} PsTransfer;

#define PS_MAX_BLOCK_DIMS 20

typedef struct
{
  guint64 count;
  guint64 src_stride; /* 0 repeats an element */
  guint64 dst_stride;
} PsBlockDim;

/* A strided copy out of one buffer, in elements. Dimensions run from outermost to innermost in
 * the source, and there is at least one. */
typedef struct
{
  guint32 src_buffer;
  guint64 src_offset;
  guint64 dst_offset;
  guint n_dims;
  PsBlockDim dims[PS_MAX_BLOCK_DIMS];
} PsBlock;

typedef void (*PsBlockFunc) (const PsBlock *block, gpointer user_data);
