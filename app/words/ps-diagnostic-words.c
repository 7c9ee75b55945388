/* One function for each diagnostic, which says what happens, why, and what to change. */

#include "config.h"

#include "app/words/ps-diagnostic-words.h"

#include "app/words/ps-timing-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

static gboolean
is_forward (const PsDiagnostic *diagnostic)
{
  return diagnostic->pass == PS_PASS_FWD;
}

static gboolean
has_advice (const PsDiagnostic *diagnostic)
{
  return diagnostic->advice.change != PS_CHANGE_NONE;
}

/* What planning the change gave. */
static char *
describe_outcome (const PsRemedy *advice)
{
  const PsWord cycles = ps_word_count (advice->cycles);
  const PsWord before = ps_word_count (advice->cycles_before);
  const char *kind = advice->uncalibrated != 0 ? _ ("modelled, uncalibrated") : _ ("modelled");

  if (advice->saving < PS_LEAST_SAVING)
    return g_strdup_printf (_ ("The layer would then take %s cycles instead of %s (%s)."),
                            cycles.str, before.str, kind);

  return g_strdup_printf (
      advice->change == PS_CHANGE_BATCH
          ? _ ("That batch would take %s cycles, where this one takes %s (%s), which "
               "saves %s for each item.")
          : _ ("The layer would then take %s cycles instead of %s (%s), which "
               "saves %s."),
      cycles.str, before.str, kind, ps_word_percent (advice->saving).str);
}

/* The remedy of a diagnostic that is about cycles alone. */
static char *
describe_saving (const PsDiagnostic *d)
{
  const PsWord value = ps_word_count (d->advice.value);

  switch (d->advice.change)
    {
    case PS_CHANGE_WIDEST_GROUPS:
      return g_strdup_printf (_ ("Set fwdChansPerGroup and bwdChansPerGroup to %s or “widest”, if "
                                 "the neighbouring layers can deliver that."),
                              value.str);
    case PS_CHANGE_CHANNELS:
      return g_strdup_printf (_ ("Use %s channels."), value.str);
    case PS_CHANGE_BATCH:
      return g_strdup_printf (_ ("Use a batch of %s."), value.str);
    case PS_CHANGE_NO_PINS:
      return g_strdup (_ ("Remove the pins."));
    default:
      return g_strdup ("");
    }
}

static PsDiagnosticWords
describe_wrong_recipe (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("Wrong recipe"),
    g_strdup (is_forward (d) ? _ ("The recipe does not compute this layer.")
                             : _ ("The recipe gives this layer’s output, but not its gradient.")),
    g_strdup (_ ("Its cycles are those of another computation.")),
    g_strdup (_ ("“poolscope-cli run” and the Verify view show an element that goes wrong.")),
  };
}

static PsDiagnosticWords
describe_flatten (const PsDiagnostic *d)
{
  const PsWord dim = ps_word_dim (d->dim, d->n_dims);

  return (PsDiagnosticWords){
    _ ("PopLibs would get this wrong"),
    g_strdup_printf (_ ("In stage %s, PopLibs would give wrong values without warning, or abort. "
                        "Poolscope gives the right ones."),
                     ps_role_to_string (d->role)),
    g_strdup_printf (
        _ ("To fill a vector, PopLibs flattens %s into the channels by a factor of %s, "
           "and forgets that dimension's padding or truncation."),
        dim.str, ps_word_count (d->a).str),
    g_strdup_printf (_ ("Pad or crop %s before the pool, or use at least 4 channels for half and 2 "
                        "for float."),
                     dim.str),
  };
}

static PsDiagnosticWords
describe_overflow (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("PopLibs would get this wrong"),
    g_strdup_printf (_ ("In stage %s, PopLibs would give wrong values without warning. Poolscope "
                        "gives the right ones."),
                     ps_role_to_string (d->role)),
    g_strdup_printf (
        _ ("The vertex on tile %u needs %s in a 16-bit field, which holds at most %s."), d->tile,
        ps_word_count (d->a).str, ps_word_count (d->b).str),
    g_strdup (_ ("Use more tiles, or pool the field in smaller pieces.")),
  };
}

static PsDiagnosticWords
describe_no_plan (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("PopLibs would find no plan"),
    g_strdup_printf (
        _ ("In stage %s, PopLibs would fail an assertion. Poolscope shows the cheapest "
           "legal partition."),
        ps_role_to_string (d->role)),
    g_strdup (_ ("A row of more than 65,536 elements wraps its 16-bit estimate below its own lower "
                 "bound, so it discards every partition.")),
    g_strdup (_ ("Use more tiles, or pool the field in smaller pieces.")),
  };
}

static char *
describe_room (const PsDiagnostic *d)
{
  const PsWord value = ps_word_count (d->advice.value);

  if (d->advice.change == PS_CHANGE_BATCH)
    return g_strdup_printf (_ ("The largest batch that fits is %s."), value.str);
  if (d->advice.change == PS_CHANGE_IPUS)
    return g_strdup_printf (_ ("No batch fits, but this one does on %s IPUs."), value.str);

  return g_strdup (_ ("No batch fits. Use more tiles or more tile memory, or pool the field in "
                      "smaller pieces."));
}

static PsDiagnosticWords
describe_out_of_memory (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("Out of tile memory"),
    g_strdup_printf (g_dngettext (GETTEXT_PACKAGE,
                                  "%s tile runs out of memory, so an IPU could not run this plan.",
                                  "%s tiles run out of memory, so an IPU could not run this plan.",
                                  d->n_tiles),
                     ps_word_count (d->n_tiles).str),
    g_strdup_printf (is_forward (d) ? _ ("In the forward pass, tile %u needs %s with the reserve, "
                                         "and has %s. The largest part is “%s”, at %s.")
                                    : _ ("In the backward pass, tile %u needs %s with the reserve, "
                                         "and has %s. The largest part is “%s”, at %s."),
                     d->tile, ps_word_bytes (d->a).str, ps_word_bytes (d->b).str,
                     ps_memory_kind_get_label (d->largest_kind),
                     ps_word_bytes (d->largest_bytes).str),
    describe_room (d),
  };
}

static PsDiagnosticWords
describe_empty_window (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("Windows of only padding"),
    g_strdup_printf (g_dngettext (GETTEXT_PACKAGE,
                                  "%s of %s output positions reads no input and is set to 0, where "
                                  "other frameworks may give −∞ or NaN.",
                                  "%s of %s output positions read no input and are set to 0, where "
                                  "other frameworks may give −∞ or NaN.",
                                  d->a),
                     ps_word_count (d->a).str, ps_word_count (d->b).str),
    g_strdup (_ ("Every kernel position of such a window falls in the padding.")),
    g_strdup (_ ("Keep the padding smaller than the kernel, and any dilation smaller than the "
                 "input.")),
  };
}

static char *
describe_half_remedy (const PsDiagnostic *d)
{
  return g_strdup (d->needs_float
                       ? _ ("Set dType to float.")
                       : _ ("Turn on float partials (useFloatPartialsWhereBeneficial, or "
                            "--use-float-partials=1)."));
}

static PsDiagnosticWords
describe_half_loss (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("Half sums lose precision"),
    g_strdup_printf (is_forward (d) ? _ ("Outputs are off by up to %s of the largest one.")
                                    : _ ("Gradients are off by up to %s of the largest one."),
                     ps_word_percent (d->loss).str),
    g_strdup (_ ("A half has 11 significant bits, so a growing sum rounds away more and more of "
                 "each term.")),
    describe_half_remedy (d),
  };
}

static PsDiagnosticWords
describe_half_saturation (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("Half sums saturate"),
    g_strdup_printf (is_forward (d) ? _ ("The sum saturates for %s of %s outputs.")
                                    : _ ("The sum saturates for %s of %s gradients."),
                     ps_word_count (d->a).str, ps_word_count (d->b).str),
    g_strdup (_ ("A half holds at most 65,504, and a larger sum stays at that value.")),
    describe_half_remedy (d),
  };
}

static PsDiagnosticWords
describe_tied_maxima (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("Tied maxima"),
    g_strdup_printf (_ ("The maximum occurs more than once in %s of %s windows, so the gradient "
                        "differs from PyTorch's."),
                     ps_word_count (d->a).str, ps_word_count (d->b).str),
    g_strdup (
        d->shares_gradient
            ? _ ("PopLibs shares the gradient among the tied inputs, and PyTorch picks one.")
            : _ ("PopLibs gives every tied input the whole gradient, and PyTorch picks one.")),
    g_strdup (d->shares_gradient
                  ? _ ("The totals agree. To compare element by element, use data without ties.")
                  : _ ("Turn on useScaledGradient (--use-scaled-grad=1) to keep the total "
                       "gradient the same.")),
  };
}

static PsDiagnosticWords
describe_beyond (char *why, const char *remedy)
{
  return (PsDiagnosticWords){
    _ ("Beyond PopLibs"),
    g_strdup (_ ("PopART would not lower this layer to a PopLibs pool, so this plan is Poolscope's "
                 "extension of PopLibs' rules.")),
    why,
    g_strdup (remedy),
  };
}

static PsDiagnosticWords
describe_chained_layers (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("Maxima of maxima"),
    g_strdup (_ ("PopLibs' gradient through this pool and the max pools before it is too large, "
                 "even on data with no ties. The forward pass is right.")),
    g_strdup (_ ("The earlier windows overlap, so this window sees several copies of one maximum, "
                 "and PopLibs gives each copy the whole gradient.")),
    g_strdup (_ ("For training, pool the first input directly with the combined window, as rows "
                 "and then columns, or set useScaledGradient on this pool.")),
  };
}

static PsDiagnosticWords
describe_chained_steps (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("Maxima of maxima"),
    g_strdup (_ ("PopLibs' gradient through this recipe is too large, even on data with no ties.")),
    g_strdup (_ ("Some input reaches an output by more than one path, and each path gets the whole "
                 "gradient.")),
    g_strdup (
        _ ("Use this recipe for inference only, or give each input one path, as rows and then "
           "columns do.")),
  };
}

static PsDiagnosticWords
describe_patched_step (const PsDiagnostic *d)
{
  static const struct
  {
    PsPatches patch;
    const char *key;
  } keys[] = {
    { PS_PATCH_PIN, "pin" },
    { PS_PATCH_DILATION, "kernelDilation" },
    { PS_PATCH_INCLUDE_PAD, "countIncludePad" },
    { PS_PATCH_DIRECT_GRADIENT, "directGradient" },
    { PS_PATCH_LOCAL, "local" },
  };
  g_autoptr (GString) used = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (d->a & keys[i].patch)
      g_string_append_printf (used, "%s%s", used->len > 0 ? ", " : "", keys[i].key);

  return (PsDiagnosticWords){
    _ ("Beyond PopLibs"),
    g_strdup (_ ("Stock PopLibs cannot run this pool.")),
    g_strdup_printf (_ ("A call of its pool has no way to say this: %s."), used->str),
    g_strdup (_ ("Patch PopLibs, or leave that out of the step.")),
  };
}

static PsDiagnosticWords
describe_dilation (const PsDiagnostic *d)
{
  return describe_beyond (
      g_strdup_printf (_ ("The kernel is dilated by %s along %s, and PopLibs' pooling parameters "
                          "have no dilation."),
                       ps_word_count (d->a).str, ps_word_dim (d->dim, d->n_dims).str),
      _ ("Set kernelDilation to 1, or pool interleaved slices of the input separately."));
}

static PsDiagnosticWords
describe_include_pad (const PsDiagnostic *d)
{
  return describe_beyond (
      g_strdup (_ ("The average counts padding, and PopLibs divides by real elements only.")),
      _ ("Turn off countIncludePad, or pad the input with zeros before the pool."));
}

static PsDiagnosticWords
describe_indices (const PsDiagnostic *d)
{
  return describe_beyond (g_strdup (_ ("The model uses the indices of the maxima, which neither "
                                       "PopLibs nor this plan computes.")),
                          _ ("Export the pool without its second output."));
}

static PsDiagnosticWords
describe_dropped_window (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("Another shape in PopART"),
    g_strdup_printf (
        _ ("Along %s the output has a size of %s here and in PyTorch, but of %s in PopART."),
        ps_word_dim (d->dim, d->n_dims).str, ps_word_count (d->a).str,
        ps_word_count (d->a + 1).str),
    g_strdup (_ ("The last window of ceilMode starts after the input. PopART keeps it, as ONNX’s "
                 "shape inference does before opset 22.")),
    g_strdup (_ ("Turn off ceilMode, and set the upper padding that gives the size you want.")),
  };
}

static PsDiagnosticWords
describe_unused_pin (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("Unused pin"),
    g_strdup_printf (_ ("The pin of stage %s has no effect."), ps_role_to_string (d->role)),
    g_strdup (_ ("The method of this pass has no such stage.")),
    g_strdup (_ ("Remove the pin, or pin a stage that the plan has.")),
  };
}

static PsDiagnosticWords
describe_pin_beside_recipe (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("Unused pin"),
    g_strdup_printf (_ ("The pin of stage %s has no effect."), ps_role_to_string (d->role)),
    g_strdup (_ ("The pools of a recipe follow only their own pins.")),
    g_strdup (_ ("Remove the pin, or move it into a step.")),
  };
}

static PsDiagnosticWords
describe_narrow_groups (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("Narrow channel groups"),
    g_strdup_printf (is_forward (d)
                         ? _ ("The input comes in groups of %s, where its channels allow %s.")
                         : _ ("The gradient comes in groups of %s, where its channels allow %s."),
                     ps_word_count (d->a).str, ps_word_count (d->b).str),
    g_strdup (_ ("Groups that are not whole vectors have to be moved in small pieces.")),
    describe_saving (d),
  };
}

static PsDiagnosticWords
describe_channel_padding (const PsDiagnostic *d)
{
  const guint64 padded = ps_ceil_div (d->a, d->b) * d->b;

  return (PsDiagnosticWords){
    _ ("Padded channels"),
    g_strdup_printf (_ ("Stage %s pads its channels from %s to %s, so %s of its work is on zeros."),
                     ps_role_to_string (d->role), ps_word_count (d->a).str,
                     ps_word_count (padded).str,
                     ps_word_percent (1 - (double) d->a / (double) padded).str),
    g_strdup_printf (_ ("Vertices work on whole groups of %s channels."), ps_word_count (d->b).str),
    describe_saving (d),
  };
}

static PsDiagnosticWords
describe_low_utilisation (const PsDiagnostic *d)
{
  return (PsDiagnosticWords){
    _ ("Most tiles are idle"),
    g_strdup_printf (is_forward (d) ? _ ("The forward pass computes on %s of %s tiles.")
                                    : _ ("The backward pass computes on %s of %s tiles."),
                     ps_word_count (d->a).str, ps_word_count (d->b).str),
    g_strdup (d->pinned ? _ ("The pinned partition has too few parts for the target.")
                        : _ ("There is too little work for a finer split to pay.")),
    describe_saving (d),
  };
}

PsDiagnosticWords
ps_diagnostic_describe (const PsDiagnostic *diagnostic)
{
  static PsDiagnosticWords (*const describers[PS_N_DIAGNOSTIC_IDS]) (const PsDiagnostic *) = {
    [PS_DIAGNOSTIC_WRONG_RECIPE] = describe_wrong_recipe,
    [PS_DIAGNOSTIC_DEFECT_FLATTEN] = describe_flatten,
    [PS_DIAGNOSTIC_DEFECT_OVERFLOW] = describe_overflow,
    [PS_DIAGNOSTIC_DEFECT_NO_PLAN] = describe_no_plan,
    [PS_DIAGNOSTIC_OUT_OF_MEMORY] = describe_out_of_memory,
    [PS_DIAGNOSTIC_EMPTY_WINDOW] = describe_empty_window,
    [PS_DIAGNOSTIC_HALF_LOSS] = describe_half_loss,
    [PS_DIAGNOSTIC_HALF_SATURATION] = describe_half_saturation,
    [PS_DIAGNOSTIC_TIED_MAXIMA] = describe_tied_maxima,
    [PS_DIAGNOSTIC_CHAINED_LAYERS] = describe_chained_layers,
    [PS_DIAGNOSTIC_CHAINED_STEPS] = describe_chained_steps,
    [PS_DIAGNOSTIC_BEYOND_DILATION] = describe_dilation,
    [PS_DIAGNOSTIC_BEYOND_INCLUDE_PAD] = describe_include_pad,
    [PS_DIAGNOSTIC_DROPPED_WINDOW] = describe_dropped_window,
    [PS_DIAGNOSTIC_BEYOND_INDICES] = describe_indices,
    [PS_DIAGNOSTIC_BEYOND_STEP] = describe_patched_step,
    [PS_DIAGNOSTIC_PIN_BESIDE_RECIPE] = describe_pin_beside_recipe,
    [PS_DIAGNOSTIC_UNUSED_PIN] = describe_unused_pin,
    [PS_DIAGNOSTIC_NARROW_GROUPS] = describe_narrow_groups,
    [PS_DIAGNOSTIC_CHANNEL_PADDING] = describe_channel_padding,
    [PS_DIAGNOSTIC_LOW_UTILISATION] = describe_low_utilisation,
  };
  PsDiagnosticWords words = describers[diagnostic->id](diagnostic);

  if (diagnostic->recipe_step != PS_NONE)
    {
      g_autofree char *what = words.what;

      /* Translators: a step of a recipe, and a sentence about it. */
      words.what = g_strdup_printf (_ ("Step %u: %s"), diagnostic->recipe_step + 1, what);
    }

  if (has_advice (diagnostic))
    {
      g_autofree char *remedy = words.remedy;
      g_autofree char *outcome = describe_outcome (&diagnostic->advice);

      words.remedy = g_strjoin (" ", remedy, outcome, NULL);
    }

  return words;
}

void
ps_diagnostic_words_clear (PsDiagnosticWords *words)
{
  g_clear_pointer (&words->what, g_free);
  g_clear_pointer (&words->why, g_free);
  g_clear_pointer (&words->remedy, g_free);
}

char *
ps_diagnostic_to_message (const PsDiagnostic *diagnostic)
{
  g_auto (PsDiagnosticWords) words = ps_diagnostic_describe (diagnostic);

  return g_strjoin (" ", words.what, words.why, *words.remedy != '\0' ? words.remedy : NULL, NULL);
}

const char *
ps_severity_get_label (PsSeverity severity)
{
  static const char *const labels[] = { N_ ("Note"), N_ ("Warning"), N_ ("Error") };

  return _ (labels[severity]);
}
