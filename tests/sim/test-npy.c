/* NumPy files, read and written. */

#include "engine/ps-error.h"
#include "sim/execute/ps-npy.h"
#include "tests/support/ps-test-errors.h"

#include <math.h>

#define HEADER(type, order, shape)                                                                 \
  "{'descr': '" type "', 'fortran_order': " order ", 'shape': " shape ", }\n"
#define PLAIN_HEADER HEADER ("<f4", "False", "(1, 2, 3)")

static const PsShape shape = { 1, 1, 2, { 3 } };
static const double counting[] = { 0, 1, 2, 3, 4, 5 };

/* Six values of `item_bytes` each follow the header. */
static GBytes *
make_file (guint8 version, const char *header, guint item_bytes, gboolean is_big_endian,
           const double *values)
{
  GString *file = g_string_new ("\x93NUMPY");
  guint32 length = GUINT32_TO_LE (strlen (header));

  g_string_append_c (g_string_append_c (file, version), 0);
  g_string_append_len (file, (const char *) &length, version == 1 ? 2 : 4);
  g_string_append (file, header);
  for (guint i = 0; i < 6; i++)
    {
      guint64 bits;

      memcpy (&bits, &values[i], sizeof bits);
      if (item_bytes < 8)
        bits = item_bytes == 2 ? ps_half_from_float (values[i]) : ps_float_to_bits (values[i]);
      for (guint byte = 0; byte < item_bytes; byte++)
        g_string_append_c (file, bits >> 8 * (is_big_endian ? item_bytes - 1 - byte : byte));
    }

  return g_string_free_to_bytes (file);
}

static PsTensor *
read_bytes (GBytes *bytes, PsDType dtype, GError **error)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (bytes);

  return ps_npy_read (stream, &shape, dtype, NULL, error);
}

/* Takes the bytes, as does the next. */
static void
assert_reads_as (GBytes *bytes, PsDType dtype, const double *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (PsTensor) tensor = read_bytes (bytes, dtype, &error);

  g_assert_no_error (error);
  for (guint i = 0; i < 6; i++)
    g_assert_cmpfloat (ps_tensor_get (tensor, i), ==, expected[i]);
  g_bytes_unref (bytes);
}

static void
assert_refused (GBytes *bytes, PsError code, const char *message)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (read_bytes (bytes, PS_DTYPE_HALF, &error));
  g_assert_error (error, PS_ERROR, (int) code);
  if (!g_pattern_match_simple (message, error->message))
    g_error ("“%s” does not match “%s”", error->message, message);
  g_bytes_unref (bytes);
}

static void
test_reads_every_version_type_and_order (void)
{
  static const double by_column[] = { 0, 3, 1, 4, 2, 5 };

  for (guint8 version = 1; version <= 3; version++)
    for (guint item_bytes = 2; item_bytes <= 8; item_bytes *= 2)
      for (guint form = 0; form < 8; form++)
        {
          gboolean is_big_endian = form & 1;
          gboolean is_fortran = form & 2;
          g_autofree char *header =
              g_strdup_printf (HEADER ("%cf%u", "%s", "(1, 2, 3)"), is_big_endian ? '>' : '<',
                               item_bytes, is_fortran ? "True" : "False");

          assert_reads_as (make_file (version, header, item_bytes, is_big_endian,
                                      is_fortran ? by_column : counting),
                           form & 4 ? PS_DTYPE_HALF : PS_DTYPE_FLOAT, counting);
        }
}

static void
test_reads_other_writers_headers (void)
{
  static const char *const headers[] = {
    "{\"shape\":(1,2,3,),\"fortran_order\":False,\"descr\":\"<f4\"}",
    HEADER ("<f4", "False", "(1L, 2L, 3L)"),
  };

  for (guint i = 0; i < G_N_ELEMENTS (headers); i++)
    assert_reads_as (make_file (1, headers[i], 4, FALSE, counting), PS_DTYPE_FLOAT, counting);
}

/* The first is just above a tie, by less than a float can hold. */
static void
test_rounds_doubles_once (void)
{
  static const double values[] = { 2049 + 1e-9, 2049, 2051, 65519.9, -INFINITY, 1e-300 };
  static const double halves[] = { 2050, 2048, 2052, 65504, -INFINITY, 0 };

  assert_reads_as (make_file (1, HEADER ("<f8", "False", "(1, 2, 3)"), 8, FALSE, values),
                   PS_DTYPE_HALF, halves);
}

static void
test_users_nan_is_not_poison (void)
{
  const double values[6] = { ps_float_from_bits (0xffffffff) };
  g_autoptr (GBytes) bytes = make_file (1, PLAIN_HEADER, 4, FALSE, values);
  g_autoptr (PsTensor) tensor = read_bytes (bytes, PS_DTYPE_FLOAT, NULL);

  g_assert_true (isnan (ps_tensor_get (tensor, 0)));
  g_assert_false (ps_number_is_poison (ps_tensor_get (tensor, 0)));
}

static void
test_refusals_name_the_cause (void)
{
  static const struct
  {
    const char *header;
    PsError code;
    const char *message;
  } cases[] = {
    { HEADER ("<f4", "False", "(1, 3, 2)"), PS_ERROR_SHAPE, "*[1, 3, 2]*[1, 2, 3]*" },
    { HEADER ("<f4", "False", "(6,)"), PS_ERROR_SHAPE, "*[6]*[1, 2, 3]*" },
    { HEADER ("<f4", "False", "()"), PS_ERROR_SHAPE, "*[]*[1, 2, 3]*" },
    { HEADER ("<f8", "False", "(1, 2, 3)"), PS_ERROR_PARSE, "*48 bytes*24*" },
    { HEADER ("|u1", "False", "(1, 2, 3)"), PS_ERROR_UNSUPPORTED, "*|u1*float32*" },
    { HEADER ("|O", "False", "(1, 2, 3)"), PS_ERROR_UNSUPPORTED, "*|O*" },
    { "{'descr': [('x', '<f4')], 'fortran_order': False, 'shape': (1, 2, 3)}", PS_ERROR_UNSUPPORTED,
      "*type*" },
    { HEADER ("<f4", "Maybe", "(1, 2, 3)"), PS_ERROR_PARSE, "*header*" },
    { HEADER ("<f4", "False", "(1, -2, 3)"), PS_ERROR_PARSE, "*header*" },
    { HEADER ("<f4", "False", "(1, 2, 18446744073709551619)"), PS_ERROR_PARSE, "*header*" },
    { HEADER ("\xe9\xd2", "False", "(1, 2, 3)"), PS_ERROR_PARSE, "*header*" },
    { "\xff\xfe", PS_ERROR_PARSE, "*header*" },
  };
  static const double too_large[6] = { [4] = 1e5 };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_refused (make_file (1, cases[i].header, 4, FALSE, counting), cases[i].code,
                    cases[i].message);

  assert_refused (make_file (4, PLAIN_HEADER, 4, FALSE, counting), PS_ERROR_UNSUPPORTED,
                  "*version 4*");
  assert_refused (make_file (1, PLAIN_HEADER, 4, FALSE, too_large), PS_ERROR_VALUE,
                  "*100000 at [0, 1, 1]*65504*");
  assert_refused (g_bytes_new_static ("", 0), PS_ERROR_PARSE, "*empty*");
  assert_refused (g_bytes_new_static ("PK\3\4", 4), PS_ERROR_PARSE, "*.npz*");
  assert_refused (g_bytes_new_static ("1, 2, 3\n", 8), PS_ERROR_PARSE, "*not a .npy*");
  assert_refused (g_bytes_new_static ("\x93NUMPY\2\0\xff\xff\xff\xff", 12), PS_ERROR_PARSE,
                  "*header*");
}

static void
test_every_cut_is_refused (void)
{
  g_autoptr (GBytes) whole = make_file (2, PLAIN_HEADER, 4, FALSE, counting);

  for (gsize size = 0; size < g_bytes_get_size (whole); size++)
    assert_refused (g_bytes_new_from_bytes (whole, 0, size), PS_ERROR_PARSE, "*");
}

static void
test_writes_what_numpy_would (void)
{
  g_autoptr (PsTensor) tensor = ps_tensor_new (&shape, PS_DTYPE_HALF, NULL);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  /* Padded to 128 bytes with the prefix and the newline. */
  g_autofree char *header = g_strdup_printf (
      "%-117s\n", "{'descr': '<f2', 'fortran_order': False, 'shape': (1, 2, 3), }");
  g_autoptr (GBytes) expected = make_file (1, header, 2, FALSE, counting);

  for (guint i = 0; i < 6; i++)
    ps_tensor_set (tensor, i, (float) i);
  g_assert_true (ps_npy_write (tensor, stream, NULL, NULL));
  g_assert_true (g_output_stream_close (stream, NULL, NULL));

  GBytes *written = g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));

  g_assert_true (g_bytes_equal (written, expected));
  assert_reads_as (written, PS_DTYPE_FLOAT, counting);
}

static void
test_load_names_the_file (void)
{
  g_autoptr (GFile) file =
      g_file_new_for_path (g_test_get_filename (G_TEST_DIST, "meson.build", NULL));
  g_autoptr (GError) error = NULL;

  g_assert_null (ps_npy_load (file, &shape, PS_DTYPE_HALF, NULL, &error));
  g_assert_error (error, PS_ERROR, PS_ERROR_PARSE);
  ps_assert_contains (error->message, "meson.build: ");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/npy/reads-every-version-type-and-order",
                   test_reads_every_version_type_and_order);
  g_test_add_func ("/npy/reads-other-writers-headers", test_reads_other_writers_headers);
  g_test_add_func ("/npy/rounds-doubles-once", test_rounds_doubles_once);
  g_test_add_func ("/npy/users-nan-is-not-poison", test_users_nan_is_not_poison);
  g_test_add_func ("/npy/refusals-name-the-cause", test_refusals_name_the_cause);
  g_test_add_func ("/npy/every-cut-is-refused", test_every_cut_is_refused);
  g_test_add_func ("/npy/writes-what-numpy-would", test_writes_what_numpy_would);
  g_test_add_func ("/npy/load-names-the-file", test_load_names_the_file);

  return g_test_run ();
}
