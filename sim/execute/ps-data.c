/* Half has so few values that independent random ones would tie in some window of any real layer,
 * and every run would warn of tied maxima. So a channel draws its values without replacement, from
 * a shuffled deck that each channel cuts and relabels in its own way. */

#include "sim/execute/ps-data.h"

#define N_CARDS 3067 /* prime; so many multiples of 1/1024 from -1 are all exact in half */
#define RAMP_LENGTH 1021

/* The SplitMix64 generator, at any point of its sequence. */
static guint64
random_at (guint64 seed, guint64 index)
{
  guint64 z = seed + (index + 1) * 0x9e3779b97f4a7c15;

  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

static inline float
get_face_value (guint32 face)
{
  return (float) face * 0x1p-10f - 1;
}

static void
fill_random (PsTensor *tensor, guint64 seed)
{
  guint64 n_positions = ps_shape_count_positions (&tensor->shape);
  guint16 deck[N_CARDS] = { 0 };
  guint16 halves[N_CARDS];

  for (guint i = 0; i < N_CARDS; i++)
    halves[i] = ps_half_from_float (get_face_value (i));

  for (guint i = 1; i < N_CARDS; i++)
    {
      guint other = random_at (~seed, i) % (i + 1);

      deck[i] = deck[other];
      deck[other] = i;
    }

  for (guint64 first = 0; first < tensor->n_elements; first += n_positions)
    {
      guint64 draw = random_at (seed, tensor->n_elements + first);
      guint32 card = (guint32) (draw & 0xfffff) % N_CARDS;
      guint32 factor = 1 + (guint32) (draw >> 20 & 0xfffff) % (N_CARDS - 1);
      guint32 shift = (guint32) (draw >> 40) % N_CARDS;

      for (guint64 i = first; i < first + n_positions; i++)
        {
          const guint32 face = (deck[card] * factor + shift) % N_CARDS;

          /* A float gets low bits too, so that its sums round. */
          if (tensor->dtype == PS_DTYPE_FLOAT)
            ((float *) tensor->data)[i] =
                get_face_value (face) + (float) (random_at (seed, i) >> 52) * 0x1p-23f;
          else
            ((guint16 *) tensor->data)[i] = halves[face];
          card = card + 1 == N_CARDS ? 0 : card + 1;
        }
    }
}

PsTensor *
ps_data_make_tensor (const PsData *data, const PsPlan *plan, PsTensorId id, GError **error)
{
  const PsShape *shape = ps_plan_get_tensor_shape (plan, id);
  const PsTensor *given = id == PS_TENSOR_INPUT ? data->input : data->grad_output;
  guint64 seed = random_at (data->seed, id);

  if (given != NULL)
    return ps_tensor_check_shape (given, shape, error)
               ? ps_tensor_convert (given, plan->problem.dtype, error)
               : NULL;

  PsTensor *tensor = ps_tensor_new (shape, plan->problem.dtype, error);

  if (tensor == NULL)
    return NULL;

  if (data->kind == PS_DATA_RAMP)
    for (guint64 i = 0; i < tensor->n_elements; i++)
      ps_tensor_set (tensor, i, (float) (i % RAMP_LENGTH));
  else if (data->kind == PS_DATA_TIES && id == PS_TENSOR_INPUT)
    for (guint64 i = 0; i < tensor->n_elements; i++)
      ps_tensor_set (tensor, i, (float) (random_at (seed, i) % 3));
  else
    fill_random (tensor, seed);

  return tensor;
}

const char *
ps_data_kind_to_string (PsDataKind kind)
{
  static const char *const names[PS_N_DATA_KINDS] = { "random", "ramp", "ties" };

  return names[kind];
}
