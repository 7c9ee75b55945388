/* The first block of a source decides which reader gets it. A model is mapped, a log is streamed,
 * and only JSON and commands are held whole. */

#include "config.h"

#include "engine/formats/source/ps-source.h"

#include "engine/formats/flags/ps-command-line.h"
#include "engine/formats/json/ps-json-lines.h"
#include "engine/formats/json/ps-json-reader.h"
#include "engine/formats/json/ps-problem-json.h"
#include "engine/formats/layers/ps-feeders.h"
#include "engine/formats/log/ps-log.h"
#include "engine/formats/onnx/ps-onnx.h"
#include "engine/formats/source/ps-foreign.h"
#include "engine/formats/source/ps-source-input.h"
#include "engine/ps-error.h"
#include "engine/ps-text.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* Every exporter begins a model with its IR version: field 1, a varint. */
#define ONNX_FIRST_BYTE 0x08
#define MAX_COMMAND_BYTES (64 << 10)

static const PsFlags no_flags;

static const PsFlags *
get_flags (const PsSourceOptions *options)
{
  return options != NULL && options->flags != NULL ? options->flags : &no_flags;
}

static gboolean
has_ending (const PsSourceInput *input, const char *ending)
{
  g_autofree char *name = g_ascii_strdown (input->name != NULL ? input->name : "", -1);

  return g_str_has_suffix (name, ending);
}

static PsLayers *
refuse_foreign (GError **error)
{
  ps_set_error (error, PS_ERROR_PARSE,
                N_ ("It is not a problem file, JSON Lines of problems, an ONNX model, a PopLibs "
                    "log or a pooling_layer command."));

  return NULL;
}

static PsLayers *
list_one (const PsProblem *given, PsSourceKind kind, const PsFlags *flags, GError **error)
{
  PsProblem problem = *given;

  if (!ps_flags_apply (flags, &problem, error) || !ps_problem_validate (&problem, error))
    return NULL;

  PsLayers *layers = ps_layers_new (kind);

  ps_layer_set_problem (
      ps_layers_add (layers, problem.name, ps_pool_type_to_string (problem.type), NULL), &problem);

  return layers;
}

/* A flag with a bad value is the user's to fix; one that merely does not fit a layer is that
 * layer's trouble. */
static gboolean
override_layers (PsLayers *layers, const PsFlags *flags, GError **error)
{
  for (guint i = 0; i < layers->layers->len && ps_flags_change_problem (flags); i++)
    {
      PsLayer *layer = ps_layers_get (layers, i);
      PsProblem problem = layer->problem;
      g_autoptr (GError) fault = NULL;

      if (!layer->has_problem || (layer->needs_dtype && !ps_flags_has (flags, PS_KEY_DTYPE)))
        continue;

      layer->needs_dtype = FALSE;
      if (ps_flags_apply (flags, &problem, &fault))
        {
          ps_layer_set_problem (layer, &problem);
        }
      else if (fault->code == PS_ERROR_SHAPE)
        {
          ps_layer_refuse (layer, fault);
        }
      else
        {
          g_propagate_error (error, g_steal_pointer (&fault));
          return FALSE;
        }
    }

  return TRUE;
}

/* Takes `loaded`, which may be NULL. */
static PsLayers *
overridden (PsLayers *loaded, const PsFlags *flags, GError **error)
{
  g_autoptr (PsLayers) layers = loaded;

  return layers != NULL && override_layers (layers, flags, error) ? g_steal_pointer (&layers)
                                                                  : NULL;
}

static void
note_assumed_dims (PsLayers *layers, const PsFlags *flags)
{
  for (guint i = 0; i < layers->dims->len && !ps_flags_has (flags, PS_KEY_BATCH); i++)
    {
      const PsSymbolicDim *dim = layers->dims->pdata[i];

      if (dim->assumed && dim->value > 0)
        ps_layers_add_note (layers,
                            N_ ("The model leaves “%s” open, so it is assumed to be %llu. Set it "
                                "with --dim, or in the Layers view."),
                            dim->name, (unsigned long long) dim->value);
    }
}

static void
note_removed_pools (PsLayers *layers)
{
  for (guint i = 0; i < layers->layers->len; i++)
    {
      PsLayer *layer = ps_layers_get (layers, i);

      if (layer->unsupported == NULL && ps_layer_is_removed (layer, &layer->problem))
        ps_layer_add_note (layer, N_ ("It changes nothing, so PopART removes it. It counts as 0 "
                                      "cycles in the model’s total, whatever its plan takes."));
    }
}

/* Only a reading shows which of the spare dimensions a model has, so it may take a second. */
static PsLayers *
read_with_dims (GBytes *bytes, const PsSourceOptions *options, GCancellable *cancellable,
                GError **error)
{
  g_autoptr (PsLayers) layers = ps_layers_new (PS_SOURCE_ONNX);
  g_autoptr (GHashTable) dims = g_hash_table_new (g_str_hash, g_str_equal);
  gboolean takes_spare = FALSE;

  if (!ps_onnx_read (bytes, options != NULL ? options->dims : NULL, layers, cancellable, error))
    return NULL;

  for (guint i = 0; options != NULL && options->spare_dims != NULL && i < layers->dims->len; i++)
    {
      const PsSymbolicDim *dim = layers->dims->pdata[i];
      gpointer size = dim->assumed ? g_hash_table_lookup (options->spare_dims, dim->name)
                                   : GUINT_TO_POINTER (dim->value);

      if (size != NULL)
        g_hash_table_insert (dims, dim->name, size);
      takes_spare |= dim->assumed && size != NULL;
    }

  if (!takes_spare)
    return g_steal_pointer (&layers);

  g_autoptr (PsLayers) sized = ps_layers_new (PS_SOURCE_ONNX);

  return ps_onnx_read (bytes, dims, sized, cancellable, error) ? g_steal_pointer (&sized) : NULL;
}

static PsLayers *
read_model (PsSourceInput *input, const PsSourceOptions *options, GError **error)
{
  g_autoptr (GBytes) bytes = ps_source_input_map (input, PS_MAX_PIPED_MODEL_BYTES, error);
  g_autoptr (PsLayers) layers =
      bytes != NULL ? read_with_dims (bytes, options, input->cancellable, error) : NULL;

  if (layers == NULL || !override_layers (layers, get_flags (options), error)
      || !ps_layers_inherit_groups (layers, input->cancellable, error))
    return NULL;

  note_assumed_dims (layers, get_flags (options));
  note_removed_pools (layers);

  return g_steal_pointer (&layers);
}

static PsLayers *
read_problem (PsJsonExtent json, PsSourceKind kind, const PsFlags *flags, GError **error)
{
  PsProblem problem;

  if (!ps_json_check_size (json.length, error)
      || !ps_problem_from_json (json.text, json.length, json.line, &problem, error))
    return NULL;

  return list_one (&problem, kind, flags, error);
}

static PsLayers *
read_result (const PsJsonOutline *outline, const PsFlags *flags, GCancellable *cancellable,
             GError **error)
{
  if (!ps_problem_json_check_version (outline->scalars, error))
    return NULL;

  JsonNode *node = json_object_get_member (outline->scalars, "phase");
  const char *saved_phase = node != NULL ? ps_json_read_string (node, "phase", NULL) : NULL;
  PsLayers *layers =
      outline->held->len == 1
          ? read_problem (g_array_index (outline->held, PsJsonExtent, 0), PS_SOURCE_RESULT, flags,
                          error)
          : overridden (ps_json_outline_read (outline, cancellable, error), flags, error);

  for (PsPhase phase = PS_PHASE_ALL; phase <= PS_PHASE_BWD && layers != NULL; phase++)
    if (g_strcmp0 (saved_phase, ps_phase_to_string (phase)) == 0)
      layers->phase = phase;

  return layers;
}

static PsLayers *
read_json (const GString *json, const PsFlags *flags, GCancellable *cancellable, GError **error)
{
  if (ps_json_lines_sniff (json->str, json->len))
    return overridden (ps_json_lines_read (json->str, json->len, cancellable, error), flags, error);

  g_auto (PsJsonOutline) outline = { NULL };

  if (!ps_json_outline (json->str, json->len, "problem", &outline, error))
    return NULL;
  if (outline.is_list)
    return overridden (ps_json_outline_read (&outline, cancellable, error), flags, error);
  if (outline.held->len > 0)
    return read_result (&outline, flags, cancellable, error);
  if (!ps_foreign_check_json (outline.scalars, error))
    return NULL;

  return read_problem ((PsJsonExtent){ json->str, json->len, 1 }, PS_SOURCE_PROBLEM, flags, error);
}

static PsLayers *
read_command_line (const char *text, const PsFlags *flags, GError **error)
{
  PsProblem problem;
  PsPhase phase = PS_PHASE_ALL;

  if (!ps_command_line_parse (text, &problem, &phase, error))
    return NULL;

  PsLayers *layers = list_one (&problem, PS_SOURCE_FLAGS, flags, error);

  if (layers != NULL)
    layers->phase = phase;

  return layers;
}

/* A bad command becomes an unsupported layer. */
static PsLayers *
read_commands (const GArray *commands, const PsFlags *flags, GCancellable *cancellable,
               GError **error)
{
  g_autoptr (PsLayers) layers = ps_layers_new (PS_SOURCE_LINES);
  guint phases = 0;

  if (!ps_layers_check_count (commands->len, error))
    return NULL;

  for (guint i = 0; i < commands->len; i++)
    {
      const PsCommandText *command = &g_array_index (commands, PsCommandText, i);
      g_autoptr (GError) fault = NULL;
      PsProblem problem;

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;

      layers->phase = PS_PHASE_ALL;
      if (ps_command_line_parse (command->text->str, &problem, &layers->phase, &fault))
        phases |= 1U << layers->phase;
      ps_layers_add_read (layers, &problem, fault, command->line, NULL);
    }

  const gboolean phases_differ = (phases & (phases - 1)) != 0;

  layers->phase = phases == 0 || phases_differ ? PS_PHASE_ALL : g_bit_nth_lsf (phases, -1);
  if (phases_differ && !flags->has_phase)
    ps_layers_add_note (layers,
                        N_ ("The commands ask for different passes, so both are planned for "
                            "each. Choose one with --single-phase."));

  return overridden (g_steal_pointer (&layers), flags, error);
}

/* The first record may come after any amount of another program's output. */
static PsLayers *
read_log (PsSourceInput *input, const PsSourceOptions *options, GError **error)
{
  g_autoptr (PsLogReader) reader = ps_log_reader_new ();

  while (input->data->len > 0)
    if (!ps_log_reader_feed (reader, input->data->str, input->data->len, error)
        || !ps_source_input_next_block (input, error))
      return NULL;

  g_autoptr (PsLayers) layers = ps_log_reader_finish (reader, error);

  if (layers == NULL)
    return NULL;
  if (!ps_log_reader_is_log (reader))
    return refuse_foreign (error);
  if (!override_layers (layers, get_flags (options), error)
      || !ps_log_infer (layers, get_flags (options), input->cancellable, error))
    return NULL;

  return g_steal_pointer (&layers);
}

/* Many a log begins with "[". */
static gboolean
begins_like_json (const char *text)
{
  text += strspn (text, " \t\r\n");
  if (*text == '[')
    return strchr ("[{\"]", text[1 + strspn (text + 1, " \t\r\n")]) != NULL;

  return *text == '{' || g_str_has_prefix (text, "//") || g_str_has_prefix (text, "/*");
}

static gboolean
mentions_command (const char *text)
{
  return strstr (text, "pooling_layer") != NULL || strstr (text, "poolscope") != NULL
         || strstr (text, "--field") != NULL || strstr (text, "--channels") != NULL;
}

/* For the readers that count lines: a return alone ends one. */
static void
mend_line_ends (GString *text)
{
  for (char *at = strchr (text->str, '\r'); at != NULL; at = strchr (at + 1, '\r'))
    if (at[1] != '\n')
      *at = '\n';
}

/* JSON or commands, unless the rest shows it to be a log that starts with some. */
static PsLayers *
read_held (PsSourceInput *input, gboolean is_json, const PsSourceOptions *options, GError **error)
{
  GString *text = input->data;

  if (!ps_source_input_read_rest (input, PS_MAX_TEXT_BYTES, error))
    return NULL;

  if (ps_log_sniff (text->str, text->len))
    {
      const PsJsonLinesCount count = ps_json_lines_count (text->str, text->len);

      if (!is_json || (count.n_objects < count.n_lines && !ps_json_is_valid (text->str, text->len)))
        return read_log (input, options, error);
    }

  mend_line_ends (text);
  if (is_json)
    return read_json (text, get_flags (options), input->cancellable, error);

  gsize length = text->len;
  const char *script = ps_text_skip_bom (text->str, &length);
  g_autoptr (GArray) commands = ps_command_line_split (script);

  if (commands->len > 1)
    return read_commands (commands, get_flags (options), input->cancellable, error);

  return text->len <= MAX_COMMAND_BYTES ? read_command_line (script, get_flags (options), error)
                                        : refuse_foreign (error);
}

/* Whether the first block of a long text is mostly another program's output. */
static gboolean
is_mostly_output (const char *head, gsize length, gboolean is_json)
{
  const PsJsonLinesCount count = ps_json_lines_count (head, length);

  if (is_json)
    return count.n_objects > 0 && 2 * count.n_objects < count.n_lines
           && ps_json_lines_sniff (head, length);

  g_autoptr (GArray) commands = ps_command_line_split (head);

  return commands->len < 2;
}

static PsLayers *
read_any (PsSourceInput *input, const PsSourceOptions *options, GError **error)
{
  gsize length = input->data->len;
  const char *head = ps_text_skip_bom (input->data->str, &length);
  const gboolean is_binary = strlen (head) < length;

  if (input->at_end && ps_text_count_space (head, length) == length)
    {
      ps_set_error (error, PS_ERROR_PARSE,
                    N_ ("It is empty, so it is not a problem, a model or a log."));
      return NULL;
    }

  if (!ps_foreign_check_head (head, length, error))
    return NULL;
  if (head[0] == ONNX_FIRST_BYTE || (has_ending (input, ".onnx") && !begins_like_json (head)))
    return read_model (input, options, error);

  const gboolean is_json =
      begins_like_json (head) || (!is_binary && ps_json_lines_sniff (head, length));

  if (is_json && input->at_end)
    return read_held (input, TRUE, options, error);
  if (ps_log_sniff (head, length) && !(is_json && has_ending (input, ".json")))
    return read_log (input, options, error);
  if (is_binary && !is_json)
    return refuse_foreign (error);
  if ((is_json || mentions_command (head))
      && (input->at_end || !is_mostly_output (head, length, is_json)))
    return read_held (input, is_json, options, error);

  return !input->at_end || ps_foreign_check_code (head, error) ? read_log (input, options, error)
                                                               : NULL;
}

/* Takes `loaded`, which may be NULL. */
static PsLayers *
finish (PsLayers *loaded, const PsSourceOptions *options, GError **error)
{
  g_autoptr (PsLayers) layers = loaded;

  if (layers == NULL)
    return NULL;

  if (layers->kind != PS_SOURCE_ONNX && options != NULL && options->dims != NULL
      && g_hash_table_size (options->dims) > 0)
    {
      ps_set_error (
          error, PS_ERROR_VALUE,
          N_ ("Only an ONNX model has dimensions for --dim to set. Use --batch-size or --field."));
      return NULL;
    }

  if (get_flags (options)->has_phase)
    layers->phase = get_flags (options)->phase;

  return g_steal_pointer (&layers);
}

static PsLayers *
load (PsSourceInput *input, const PsSourceOptions *options, GError **error)
{
  if (options != NULL)
    {
      input->progress = options->progress;
      input->progress_data = options->progress_data;
    }

  if (!ps_source_input_next_block (input, error))
    return NULL;

  return finish (read_any (input, options, error), options, error);
}

PsLayers *
ps_source_load_path (const char *path, const PsSourceOptions *options, GCancellable *cancellable,
                     GError **error)
{
  g_auto (PsSourceInput) input = { .cancellable = cancellable };
  PsLayers *layers = NULL;

  if (options != NULL && options->contents != NULL)
    ps_source_input_wrap (&input, path, options->contents);
  if (input.stream != NULL || ps_source_input_open (&input, path, error))
    layers = load (&input, options, error);

  if (layers == NULL)
    ps_prefix_error (error, "%s: ", input.name);
  else
    layers->name = g_strdup (input.name);

  return layers;
}

PsLayers *
ps_source_load_bytes (GBytes *bytes, const PsSourceOptions *options, GCancellable *cancellable,
                      GError **error)
{
  g_auto (PsSourceInput) input = { .cancellable = cancellable };

  ps_source_input_wrap (&input, NULL, bytes);

  return load (&input, options, error);
}

PsLayers *
ps_source_load_problem (const PsProblem *problem, PsSourceKind kind, const PsSourceOptions *options,
                        GError **error)
{
  return finish (list_one (problem, kind, get_flags (options), error), options, error);
}

char *
ps_source_read_text (const char *path, gsize *length, GCancellable *cancellable, GError **error)
{
  g_auto (PsSourceInput) input = { .cancellable = cancellable };

  if (!ps_source_input_open (&input, path, error)
      || !ps_source_input_read_rest (&input, PS_MAX_TEXT_BYTES, error)
      || !ps_foreign_check_head (input.data->str, input.data->len, error))
    {
      ps_prefix_error (error, "%s: ", input.name);
      return NULL;
    }

  *length = input.data->len;

  return g_string_free (g_steal_pointer (&input.data), FALSE);
}
