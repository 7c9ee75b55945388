/* Takes a sweep and produces rows of RFC 4180 fields. A figure that a pass does not have, such as
 * the planner cycles of a reduction, is left empty. */

#include "app/document/csv/ps-sweep-csv.h"

#include "app/document/csv/ps-csv.h"
#include "engine/ps-untranslated.h"

#define N_PARTITION_COLUMNS 5
#define N_RESULT_COLUMNS (1 + PS_N_QUANTITIES + N_PARTITION_COLUMNS + 3)

void
ps_sweep_csv_append_header (GString *csv, const PsSweep *sweep, gboolean has_layer)
{
  if (has_layer)
    g_string_append (csv, "layer,");

  for (guint i = 0; i < sweep->n_axes; i++)
    {
      ps_csv_append_text (csv, sweep->axes[i]->key);
      g_string_append_c (csv, ',');
    }

  g_string_append (csv, "pass,method,");
  for (PsQuantity quantity = 0; quantity < PS_N_QUANTITIES; quantity++)
    g_string_append_printf (csv, "%s,", ps_quantity_to_string (quantity));
  g_string_append (csv, "chansPerGroup,groupSplit,batchSplit,fieldSplit,useGroupedWidth,"
                        "fits,uncalibrated,planChanged,error");
  g_string_append (csv, sweep->step != PS_NONE ? ",stepCycles\n" : "\n");
}

static void
append_count (GString *csv, guint64 count, char separator)
{
  g_string_append_printf (csv, "%" G_GUINT64_FORMAT "%c", count, separator);
}

static void
append_boolean (GString *csv, gboolean value)
{
  g_string_append (csv, value ? "true," : "false,");
}

static void
append_empty (GString *csv, guint n_columns)
{
  for (guint i = 0; i < n_columns; i++)
    g_string_append_c (csv, ',');
}

static void
append_partition (GString *csv, const PsPartition *partition, guint n_dims)
{
  append_count (csv, partition->chans_per_group, ',');
  append_count (csv, partition->chan_groups, ',');
  append_count (csv, partition->batch, ',');
  for (guint d = 0; d < n_dims; d++)
    append_count (csv, partition->field[d], d + 1 < n_dims ? 'x' : ',');
  append_boolean (csv, partition->use_grouped_width);
}

static void
append_results (GString *csv, const PsSweepPass *pass)
{
  g_string_append_printf (csv, "%s,", ps_method_to_string (pass->method));

  for (PsQuantity quantity = 0; quantity < PS_N_QUANTITIES; quantity++)
    if (pass->has_stages || !ps_quantity_needs_stage (quantity))
      append_count (csv, pass->quantities[quantity], ',');
    else
      append_empty (csv, 1);

  if (pass->has_partition)
    append_partition (csv, &pass->partition, pass->n_dims);
  else
    append_empty (csv, N_PARTITION_COLUMNS);

  append_boolean (csv, pass->fits);
  append_boolean (csv, pass->uncalibrated);
  append_boolean (csv, pass->plan_changed);
}

void
ps_sweep_csv_append_point (GString *csv, const PsSweep *sweep, guint index, const char *layer)
{
  const PsSweepPoint *point = &sweep->points[index];
  g_auto (PsUntranslated) english = ps_untranslated_begin ();
  const char *error = ps_message_get_text (point->error);

  for (PsPassId id = 0; id < PS_N_PASSES; id++)
    {
      if (!point->passes[id].requested)
        continue;

      if (layer != NULL)
        {
          ps_csv_append_text (csv, layer);
          g_string_append_c (csv, ',');
        }
      for (guint i = 0; i < sweep->n_axes; i++)
        {
          ps_csv_append_text (csv,
                              sweep->axes[i]->values[ps_sweep_get_value_index (sweep, index, i)]);
          g_string_append_c (csv, ',');
        }
      g_string_append_printf (csv, "%s,", ps_pass_id_to_string (id));

      if (error != NULL)
        {
          append_empty (csv, N_RESULT_COLUMNS);
          ps_csv_append_text (csv, error);
        }
      else
        {
          append_results (csv, &point->passes[id]);
        }

      if (sweep->step != PS_NONE)
        g_string_append_c (csv, ',');
      if (sweep->step != PS_NONE && error == NULL)
        g_string_append_printf (csv, "%" G_GUINT64_FORMAT, point->passes[id].step_cycles);
      g_string_append_c (csv, '\n');
    }
}
