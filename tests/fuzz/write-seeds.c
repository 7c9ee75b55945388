/* write-seeds DIR: the seeds of the binary formats, as DIR/npy/… and DIR/onnx/…. */

#include "tests/support/ps-test-onnx.h"

static void
write_seed (const char *dir, const char *target, gsize number, gconstpointer data, gsize size)
{
  g_autofree char *path = g_strdup_printf ("%s/%s/seed-%zu", dir, target, number);
  g_autoptr (GError) error = NULL;

  g_file_set_contents (path, data, (gssize) size, &error);
  g_assert_no_error (error);
}

static void
write_npy (const char *dir)
{
  static const char *const types[] = { "<f2", ">f4", "<f8" };

  for (gsize i = 0; i < G_N_ELEMENTS (types); i++)
    {
      g_autofree char *header =
          g_strdup_printf ("{'descr': '%s', 'fortran_order': %s, 'shape': (1, 2, 3, 2), }\n",
                           types[i], i == 1 ? "True" : "False");
      g_autoptr (GString) file = g_string_new ("\x93NUMPY");

      g_string_append_len (file, (char[]){ 1, 0, (char) strlen (header), 0 }, 4);
      g_string_append (file, header);
      for (guint byte = 0; byte < 12U * (types[i][2] - '0'); byte++)
        g_string_append_c (file, (char) byte);
      write_seed (dir, "npy", i, file->str, file->len);
    }
}

static void
write_onnx (const char *dir)
{
  static const char *const models[] = {
    "input x 1 N,3,9,9 ; weights w 4,3,3,3 ; c = Conv x,w strides=[2,1] auto_pad=SAME_UPPER ;"
    " t = ConvTranspose x,w group=1 ; y,i = MaxPool c kernel_shape=[2,2] pads=[0,1,0,1] "
    "ceil_mode=1 ;",
    "input x 10 1,4,6,6 ; s = Shape x ; int i 0 ; g = Gather s,i ; u = Unsqueeze g axes=[0] ;"
    " ints m -1,3 ; n = Concat u,m axis=0 ; r = Reshape x,n ; y = GlobalAveragePool r ;",
    "ints p 1,2,3,4 ; ints b -1 ; ints e -9 ; ints a 0 ; l = Slice p,b,e,a,b ; h,k = Split l ;"
    " t = Tile h,k ; q = Equal p,l ; v = Where q,p,l ; d = Mod v,p ; y = Expand a,d ;",
    "input x 1 1,2,4,4 ; floats f 1,1,2,2 ; r = Resize x,,f ; e = Einsum r,r "
    "equation=...ij,...jk->...ik ;"
    " u = my:Op e ; stored u 1 1,2,3 ; y = ReduceMean u axes=[2] ;",
    "function my:F a b { b = AveragePool a kernel_shape=@k ; } ; input x 1 1,2,8 ; int c 1 ;"
    " f = my:F x k=[2] ; y = If c then_branch={ t = GlobalMaxPool f ; output t ; } ;",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (models); i++)
    {
      g_autoptr (GBytes) model = ps_test_onnx_model (models[i]);

      write_seed (dir, "onnx", i, g_bytes_get_data (model, NULL), g_bytes_get_size (model));
    }
}

int
main (int argc, char **argv)
{
  g_assert_cmpint (argc, ==, 2);
  write_npy (argv[1]);
  write_onnx (argv[1]);

  return 0;
}
