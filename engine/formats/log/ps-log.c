/* PopLibs announces each pass with a header, and at DEBUG follows it with that pass's plans.
 * Threads interleave, so each has its own state. A record of several lines is written at once, so a
 * line with no prefix continues the latest record that has more to come. */

#include "config.h"

#include "engine/formats/log/ps-log.h"

#include "engine/formats/log/ps-log-line.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#define MAX_LINE_BYTES ((gsize) 16 << 10) /* of a longer one, only the end counts */
#define MAX_THREADS 1024

/* The parameters that a header gives, by the labels of a forward header and of a backward one. */
static const struct
{
  PsKey key;
  const char *label;
  const char *stops;
} forward_labels[] = {
  { PS_KEY_POOLING_TYPE, "method=", " " }, { PS_KEY_DTYPE, " type=", " " },
  { PS_KEY_FIELD, "input=", " " },         { PS_KEY_BATCH, "x(", "x" },
  { PS_KEY_PAD_LOWER, "padding=", " " },   { PS_KEY_PAD_UPPER, "}/", " " },
  { PS_KEY_KERNEL, "kernel=", " " },       { PS_KEY_STRIDE, "stride=", " " },
};
#define FIRST_HEADER_KEY PS_KEY_POOLING_TYPE
#define LAST_HEADER_KEY PS_KEY_DTYPE

typedef struct
{
  gsize line; /* 0 if there is none */
  char *name;
  char *values[LAST_HEADER_KEY + 1];
} Header;

/* What the log says of a layer. It is a tenth of a PsLayer's size, so that a log of too many is
 * refused before it has taken much memory. */
typedef struct
{
  Header header;
  guint n_plans;
  PsLoggedPlan plans[PS_N_ROLES];
  gboolean is_scaled;
  gboolean weighs_methods;
  gboolean has_choice;
  guint64 pooling_cycles;
  guint64 convolution_cycles;
} Entry;

typedef struct
{
  PsPassId pass;
  Header header; /* being read */

  /* Where plans go. */
  Entry *entry;
  guint n_plans;
  gboolean has_cost;
  PsLoggedPlan plan;
} Thread;

typedef enum
{
  BLOCK_NONE,
  BLOCK_PARAMS,
  BLOCK_PLAN,
} Block;

struct PsLogReader
{
  GString *line;
  gsize n_feeds;   /* line feeds so far */
  gsize n_returns; /* carriage returns so far */
  gboolean is_log;
  GHashTable *threads; /* id to Thread */
  Block block;
  Thread *block_thread;

  GPtrArray *entries;
  GHashTable *seen;     /* of names with parameters */
  GHashTable *unjoined; /* parameters to the forward layers that have no backward pass yet */
  gsize n_repeats;
  gsize n_incomplete;
};

static void
header_clear (Header *header)
{
  g_free (header->name);
  for (guint i = 0; i < G_N_ELEMENTS (header->values); i++)
    g_free (header->values[i]);

  *header = (Header){ 0 };
}

static void
entry_free (gpointer entry)
{
  header_clear (&((Entry *) entry)->header);
  g_free (entry);
}

static void
thread_free (gpointer data)
{
  header_clear (&((Thread *) data)->header);
  g_free (data);
}

gboolean
ps_log_sniff (const char *text, gsize length)
{
  if (memmem (text, length, "PL:", strlen ("PL:")) == NULL)
    return FALSE;

  g_autoptr (GString) lines = g_string_new_len (text, (gssize) length);
  PsLogRecord record;

  ps_log_line_clean (lines);

  return ps_log_line_parse (lines->str, &record);
}

PsLogReader *
ps_log_reader_new (void)
{
  PsLogReader *reader = g_new0 (PsLogReader, 1);

  reader->line = g_string_new (NULL);
  reader->threads = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, thread_free);
  reader->entries = g_ptr_array_new_with_free_func (entry_free);
  reader->seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  reader->unjoined =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_queue_free);

  return reader;
}

void
ps_log_reader_free (PsLogReader *reader)
{
  g_string_free (reader->line, TRUE);
  g_hash_table_unref (reader->threads);
  g_ptr_array_unref (reader->entries);
  g_hash_table_unref (reader->seen);
  g_hash_table_unref (reader->unjoined);
  g_free (reader);
}

static Thread *
get_thread (PsLogReader *reader, const PsLogRecord *record)
{
  g_autofree char *id = g_strndup (record->thread, record->thread_length);
  Thread *thread = g_hash_table_lookup (reader->threads, id);

  if (thread != NULL)
    return thread;

  /* So many cannot all be alive: they are those of earlier runs. */
  if (g_hash_table_size (reader->threads) == MAX_THREADS)
    {
      g_hash_table_remove_all (reader->threads);
      reader->block = BLOCK_NONE;
    }

  thread = g_new0 (Thread, 1);
  g_hash_table_insert (reader->threads, g_steal_pointer (&id), thread);

  return thread;
}

static void
begin_header (PsLogReader *reader, Thread *thread, PsPassId pass)
{
  /* Where there are line feeds, a return only redraws a progress bar. */
  const gsize n_lines = reader->n_feeds > 0 ? reader->n_feeds : reader->n_returns;

  header_clear (&thread->header);
  *thread = (Thread){ .pass = pass, .header.line = n_lines + 1 };
  reader->n_incomplete++;
  if (reader->block_thread == thread)
    reader->block = BLOCK_NONE;
}

static void
add_layer (PsLayers *layers, const Entry *entry)
{
  const Header *header = &entry->header;
  PsLayer *layer = ps_layers_add (layers, header->name != NULL ? header->name : "",
                                  header->values[PS_KEY_POOLING_TYPE], NULL);
  PsProblem problem = ps_problem_default ();
  g_autoptr (GError) error = NULL;

  layer->line = header->line;
  for (PsKey key = FIRST_HEADER_KEY; key <= LAST_HEADER_KEY && error == NULL; key++)
    ps_problem_set_text (&problem, (PsField){ key, PS_ALL_DIMS }, header->values[key],
                         key != PS_KEY_DTYPE ? &error : NULL);

  if (error != NULL)
    {
      ps_layer_refuse (layer, error);
      return;
    }

  problem.options.scaled_gradient = entry->is_scaled;
  problem.options.optimize_for_speed = entry->weighs_methods;
  layer->n_logged = entry->n_plans;
  memcpy (layer->logged, entry->plans, sizeof layer->logged);
  layer->has_logged_choice = entry->has_choice;
  layer->logged_pooling_cycles = entry->pooling_cycles;
  layer->logged_convolution_cycles = entry->convolution_cycles;

  ps_layer_set_problem (layer, &problem);
  if (g_ascii_strcasecmp (header->values[PS_KEY_DTYPE], ps_dtype_to_string (problem.dtype)) != 0)
    ps_layer_set_foreign_dtype (layer, header->values[PS_KEY_DTYPE]);
}

/* NULL until the header has given every one. */
static char *
join_parameters (const Thread *thread)
{
  const char *values[LAST_HEADER_KEY + 2] = { NULL };

  for (PsKey key = FIRST_HEADER_KEY; key <= LAST_HEADER_KEY; key++)
    {
      values[key] = thread->header.values[key];
      if (values[key] == NULL)
        return NULL;
    }

  return g_strjoinv (" ", (GStrv) values + FIRST_HEADER_KEY);
}

static gboolean
add_entry (PsLogReader *reader, Thread *thread, const char *parameters, GError **error)
{
  const char *name = thread->header.name != NULL ? thread->header.name : "";
  gboolean is_new = g_hash_table_add (reader->seen, g_strconcat (parameters, " ", name, NULL));

  if (!is_new && reader->entries->len >= PS_LOG_MAX_WITH_REPEATS)
    {
      reader->n_repeats++;
      return TRUE;
    }

  if (!ps_layers_check_count (reader->entries->len + 1, error))
    return FALSE;

  thread->entry = g_new0 (Entry, 1);
  thread->entry->header = thread->header;
  thread->header = (Header){ 0 };
  g_ptr_array_add (reader->entries, thread->entry);

  return TRUE;
}

static gboolean
end_header_if_complete (PsLogReader *reader, Thread *thread, GError **error)
{
  g_autofree char *parameters = join_parameters (thread);

  if (parameters == NULL)
    return TRUE;

  GQueue *unjoined = g_hash_table_lookup (reader->unjoined, parameters);
  gboolean is_long = reader->entries->len >= PS_LOG_MAX_WITH_REPEATS;

  /* Gradients are built in the reverse of the layers' order. */
  if (thread->pass == PS_PASS_BWD && unjoined != NULL && (is_long || unjoined->length > 0))
    thread->entry = g_queue_pop_tail (unjoined);
  else if (!add_entry (reader, thread, parameters, error))
    return FALSE;

  if (thread->pass == PS_PASS_FWD && thread->entry != NULL)
    {
      if (unjoined == NULL)
        {
          unjoined = g_queue_new ();
          g_hash_table_insert (reader->unjoined, g_steal_pointer (&parameters), unjoined);
        }
      g_queue_push_tail (unjoined, thread->entry);
    }

  reader->n_incomplete--;
  header_clear (&thread->header);

  return TRUE;
}

static gboolean
read_forward_header (PsLogReader *reader, Thread *thread, const char *message, GError **error)
{
  const char *name = strstr (message, "name=\"");
  g_autofree char *text =
      g_strndup (message, name != NULL ? (gsize) (name - message) : strlen (message));

  if (thread->header.name == NULL)
    thread->header.name = ps_log_line_dup_quoted (message, "name=\"");

  for (guint i = 0; i < G_N_ELEMENTS (forward_labels); i++)
    {
      char **value = &thread->header.values[forward_labels[i].key];

      if (*value == NULL)
        *value = ps_log_line_dup_value (text, forward_labels[i].label, forward_labels[i].stops);
    }

  /* The channels have no label: they follow the batch in "x(4x64)". */
  const char *counts = strstr (text, "x(");

  if (counts != NULL && thread->header.values[PS_KEY_CHANNELS] == NULL)
    thread->header.values[PS_KEY_CHANNELS] = ps_log_line_dup_value (counts + 1, "x", ")");

  return end_header_if_complete (reader, thread, error);
}

/* The labels of a backward header are the keys of a problem. */
static gboolean
read_backward_header (PsLogReader *reader, Thread *thread, const char *text, GError **error)
{
  for (PsKey key = FIRST_HEADER_KEY; key <= LAST_HEADER_KEY; key++)
    if (thread->header.values[key] == NULL)
      {
        g_autofree char *label = g_strconcat (ps_key_get_info (key).name, "=", NULL);

        thread->header.values[key] = ps_log_line_dup_value (text, label, " }");
      }

  if (!end_header_if_complete (reader, thread, error))
    return FALSE;
  if (thread->header.line == 0)
    reader->block = BLOCK_NONE;

  return TRUE;
}

static gboolean
read_count (const char *text, const char *label, guint64 min, guint64 max, guint64 *count)
{
  g_autofree char *value = ps_log_line_dup_value (text, label, " ");

  return value != NULL && g_ascii_string_to_unsigned (value, 10, min, max, count, NULL);
}

/* The gradient of a maximum has a second plan if it is scaled, and the first was the scale's. */
static void
add_plan (Thread *thread)
{
  Entry *entry = thread->entry;
  const gboolean is_backward = thread->pass == PS_PASS_BWD;
  const gboolean is_max = g_ascii_strcasecmp (entry->header.values[PS_KEY_POOLING_TYPE],
                                              ps_pool_type_to_string (PS_POOL_MAX))
                          == 0;

  if (thread->n_plans >= (is_backward && is_max ? 2 : 1) || entry->n_plans == PS_N_ROLES)
    return;

  if (thread->n_plans++ == 1)
    {
      entry->plans[entry->n_plans - 1].role = PS_ROLE_MAX_SCALE;
      entry->is_scaled = TRUE;
    }

  thread->plan.role = is_backward ? PS_ROLE_BWD : PS_ROLE_FWD;
  entry->plans[entry->n_plans++] = thread->plan;
}

static void
read_plan (PsLogReader *reader, Thread *thread, const char *text)
{
  PsPartition *partition = &thread->plan.partition;

  read_count (text, "Batch split", 1, PS_MAX_TILES, &partition->batch);
  read_count (text, "Channel split", 1, PS_MAX_TILES, &partition->chan_groups);
  read_count (text, "Chans per group", 1, PS_MAX_SIZE, &partition->chans_per_group);

  g_autofree char *field = ps_log_line_dup_value (text, "Field split", " ");
  PsProblem splits = ps_problem_default ();

  if (field == NULL)
    return;

  reader->block = BLOCK_NONE;
  thread->has_cost = FALSE;
  if (!ps_problem_set_text (&splits, (PsField){ PS_KEY_FIELD, PS_ALL_DIMS }, field, NULL)
      || splits.n_dims
             != MAX (ps_shape_text_count_dims (thread->entry->header.values[PS_KEY_FIELD]), 1)
      || partition->chans_per_group == 0)
    return;

  guint64 n_tiles = partition->batch * partition->chan_groups;

  for (guint d = 0; d < splits.n_dims && n_tiles <= PS_MAX_TILES; d++)
    {
      partition->field[d] = splits.axes[d].size;
      n_tiles *= partition->field[d];
    }

  if (n_tiles > 0 && n_tiles <= PS_MAX_TILES)
    add_plan (thread);
}

/* If both passes weighed the two methods, the forward pass's figures are kept. */
static void
read_choice (Entry *entry, const char *message)
{
  entry->weighs_methods = TRUE;
  if (!entry->has_choice)
    entry->has_choice =
        read_count (message, " Pool ", 0, G_MAXINT64, &entry->pooling_cycles)
        && read_count (message, " Conv ", 0, G_MAXINT64, &entry->convolution_cycles);
}

static void
read_planner_record (PsLogReader *reader, Thread *thread, const char *message)
{
  if (g_str_has_prefix (message, "Choosing method between"))
    {
      read_choice (thread->entry, message);
    }
  else if (g_str_has_prefix (message, "Plan cost:"))
    {
      thread->plan = (PsLoggedPlan){ 0 };
      thread->has_cost = read_count (message, "Plan cost:", 0, G_MAXINT64, &thread->plan.cycles);
    }
  else if (g_str_has_prefix (message, "Pooling plan:") && thread->has_cost)
    {
      reader->block = BLOCK_PLAN;
      reader->block_thread = thread;
    }
}

static gboolean
read_record (PsLogReader *reader, const PsLogRecord *record, GError **error)
{
  Thread *thread = get_thread (reader, record);
  const char *message = record->message;

  if (g_str_equal (message, "pool"))
    {
      begin_header (reader, thread, PS_PASS_FWD);
    }
  else if (g_str_has_prefix (message, "PoolGrad("))
    {
      begin_header (reader, thread, PS_PASS_BWD);
      thread->header.name = ps_log_line_dup_quoted (message, "name='");
    }
  else if (g_str_has_prefix (message, "PoolGrad params:"))
    {
      if (thread->header.line == 0 || thread->pass != PS_PASS_BWD)
        begin_header (reader, thread, PS_PASS_BWD);
      reader->block = BLOCK_PARAMS;
      reader->block_thread = thread;
    }
  else if (thread->header.line != 0 && thread->pass == PS_PASS_FWD)
    {
      return read_forward_header (reader, thread, message, error);
    }
  else if (thread->entry != NULL)
    {
      read_planner_record (reader, thread, message);
    }

  return TRUE;
}

static gboolean
end_line (PsLogReader *reader, GError **error)
{
  const char *text = reader->line->str;
  PsLogRecord record;
  gboolean ok = TRUE;

  ps_log_line_clean (reader->line);

  if (ps_log_line_parse (text, &record))
    {
      reader->is_log = TRUE;
      ok = !record.is_pooling || read_record (reader, &record, error);
    }
  else if (reader->block == BLOCK_PARAMS)
    {
      ok = read_backward_header (reader, reader->block_thread, text, error);
    }
  else if (reader->block == BLOCK_PLAN)
    {
      read_plan (reader, reader->block_thread, text);
    }

  g_string_truncate (reader->line, 0);

  return ok;
}

/* `end` if there is none. */
static const char *
find_byte (const char *data, const char *end, char byte)
{
  const char *found = memchr (data, byte, (gsize) (end - data));

  return found != NULL ? found : end;
}

gboolean
ps_log_reader_feed (PsLogReader *reader, const char *data, gsize length, GError **error)
{
  GString *line = reader->line;
  const char *feed = NULL; /* the next line feed, or the end */

  for (const char *end = data + length; data < end;)
    {
      if (feed == NULL || feed < data)
        feed = find_byte (data, end, '\n');

      const char *stop = find_byte (data, feed, '\r');
      gsize n_kept = MIN ((gsize) (stop - data), MAX_LINE_BYTES);

      g_string_append_len (line, stop - n_kept, (gssize) n_kept);
      if (line->len > MAX_LINE_BYTES)
        g_string_erase (line, 0, (gssize) (line->len - MAX_LINE_BYTES));

      if (stop == end)
        break;
      if (!end_line (reader, error))
        return FALSE;

      ++*(stop == feed ? &reader->n_feeds : &reader->n_returns);
      data = stop + 1;
    }

  return TRUE;
}

gboolean
ps_log_reader_is_log (const PsLogReader *reader)
{
  return reader->is_log;
}

PsLayers *
ps_log_reader_finish (PsLogReader *reader, GError **error)
{
  if (!end_line (reader, error))
    return NULL;

  PsLayers *layers = ps_layers_new (PS_SOURCE_LOG);

  for (guint i = 0; i < reader->entries->len; i++)
    add_layer (layers, reader->entries->pdata[i]);

  if (layers->layers->len == 0)
    ps_layers_add_note (layers, N_ ("PopLibs logs pooling layers with POPLIBS_LOG_LEVEL=INFO, and "
                                    "their plans with DEBUG."));
  if (reader->n_incomplete > 0)
    ps_layers_add_note (
        layers,
        NN_ ("%zu pass is left out, because the log has only part of its parameters.",
             "%zu passes are left out, because the log has only part of their parameters."),
        reader->n_incomplete);
  if (reader->n_repeats > 0)
    ps_layers_add_note (
        layers,
        NN_ ("%zu more layer repeats the name and parameters of a listed one, and is left out.",
             "%zu more layers repeat the name and parameters of a listed one, and are left out."),
        reader->n_repeats);

  return layers;
}
