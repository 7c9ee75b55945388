/* Which nodes become layers, which are listed as skipped, and what is said about them. */

#include "engine/formats/onnx/ps-onnx.h"
#include "tests/support/ps-test-errors.h"
#include "tests/support/ps-test-onnx.h"

typedef struct
{
  const char *name;
  const char *statements; /* after `x`, which is float [2, 6, 10, 12] */
  const char *expected;   /* each layer with its type and shapes, then each skipped node */
  const char *says;       /* a part of some note or reason; may be NULL */
} Case;

#define CONV "weights w 8,6,1,1 ; c = Conv x,w ; "
#define HEAD "weights g 8,6,1,1 ; z = Conv y,g ;"

static const Case cases[] = {
  { "reduce/whole-field", "ints a -1,-2 ; y = ReduceMean x,a ;", "y avg 2,6,10,12>2,6,1,1" },
  { "reduce/strip", "y = ReduceSum x axes=[2] keepdims=0 ;", "y sum 2,6,10,12>2,6,1,12" },
  { "reduce/channels-last", "y = ReduceMax x axes=[1,2] ;", "y max 2,12,6,10>2,12,1,1", "axis 3" },
  { "reduce/unclear", "y = ReduceMax x axes=[1] ;", "skips y", "where the channels are" },
  { "reduce/over-channels", CONV "r = Relu c ; y = ReduceMean r axes=[1,2] ;", "skips y",
    "over the channels" },
  { "reduce/transposed-strip", CONV "t = Transpose c perm=[0,2,3,1] ; y = ReduceMean t axes=[1] ;",
    "y avg 2,8,10,12>2,8,1,12" },
  { "reduce/transposed-channels",
    CONV "t = Transpose c perm=[0,2,3,1] ; y = ReduceMean t axes=[3] ;", "skips y",
    "over the channels" },
  { "reduce/tokens",
    CONV
    "ints n 0,0,-1 ; r = Reshape c,n ; t = Transpose r perm=[2,0,1] ; y = ReduceMean t axes=[0] ;",
    "y avg 2,8,120>2,8,1" },
  { "reduce/twice",
    CONV "t = Transpose c perm=[0,2,3,1] ; a = ReduceMax t axes=[1] keepdims=0 ; y = ReduceMax a "
         "axes=[2] ;",
    "a max 2,8,10,12>2,8,1,12 skips y" },
  { "reduce/everything", "y = ReduceMean x ;", "skips y", "over the batch" },
  { "reduce/nothing", "y = ReduceSum x noop_with_empty_axes=1 ;", "" },
  { "reduce/matrix", "f = Flatten x ; y = ReduceMean f axes=[1] ;", "skips y", "no field" },
  { "reduce/mask", "m = Cast x to=7 ; y = ReduceSum m axes=[2,3] ;", "skips y", "mask" },
  { "reduce/minimum", "y = ReduceMin x axes=[2,3] ;", "skips y", "not a maximum" },
  { "reduce/sizes", "s = Shape x ; y = ReduceProd s ;", "" },
  { "reduce/no-shape", "u = Mystery x ; y = ReduceMean u axes=[2,3] ; z = ReduceMean u axes=[-1] ;",
    "y ? skips z", "Mystery" },

  { "norm/layer",
    "floats e 0.1 ; m = ReduceMean x axes=[-1] ; d = Sub x,m ; p = Mul d,d ; v = ReduceMean p "
    "axes=[-1] ; a = Add v,e ; s = Sqrt a ; y = Div d,s ;",
    "" },
  { "norm/root-mean-square",
    "floats h -0.5 ; p = Mul x,x ; v = ReduceMean p axes=[2,3] ; s = Pow v,h ; y = Mul x,s ;", "" },
  { "norm/by-moments",
    "m = ReduceMean x axes=[2,3] ; p = Mul x,x ; q = ReduceMean p axes=[2,3] ; n = Mul m,m ; v = "
    "Sub q,n ; s = Sqrt v ; r = Reciprocal s ; d = Sub x,m ; y = Mul d,r ;",
    "" },
  { "norm/after-a-pool",
    "y = ReduceMean x axes=[2,3] ; m = ReduceMean y axes=[1] ; d = Sub y,m ; p = Mul d,d ; v = "
    "ReduceMean p axes=[1] ; s = Sqrt v ; z = Div d,s ;",
    "y avg 2,6,10,12>2,6,1,1" },
  { "norm/softmax",
    "m = ReduceMax x axes=[3] ; d = Sub x,m ; e = Exp d ; s = ReduceSum e axes=[3] ; y = Div e,s ;",
    "skips m skips s", "normalisation" },
  { "norm/statistics-are-pools",
    "m = ReduceMean x axes=[2,3] ; d = Sub x,m ; p = Mul d,d ; v = ReduceMean p axes=[2,3] ; s = "
    "Sqrt v ; y = Concat m,s axis=1 ;",
    "m avg 2,6,10,12>2,6,1,1 v avg 2,6,10,12>2,6,1,1" },
  { "norm/gate-is-a-pool", "m = ReduceMean x axes=[2,3] ; y = Mul x,m ; " HEAD,
    "m avg 2,6,10,12>2,6,1,1" },

  { "quantised", "q = Cast x to=3 ; y = com.microsoft:QLinearGlobalAveragePool q channels_last=1 ;",
    "y avg 2,12,6,10>2,12,1,1", "--data-type" },
  { "settled-if",
    "int n 1 ; k = Cast n to=9 ; y = If k then_branch={ a = GlobalMaxPool x ; output a ; } "
    "else_branch={ b = GlobalMaxPool x ; output b ; } ;",
    "a max 2,6,10,12>2,6,1,1 skips b", "not taken" },
  { "loop",
    "int n 3 ; y = Loop n,,x body={ input i ; input c ; input a ; b = MaxPool a kernel_shape=[2,2] "
    "; output c ; output b ; } ; z = GlobalMaxPool y ;",
    "z max 2,6,7,9>2,6,1,1 skips b", "how often" },
  { "lookalikes",
    "lp = GlobalLpPool x ; un = MaxUnpool x,x ; roi = RoiAlign x,x ; own = my:NhwcMaxPool x ; aten "
    "= ATen x operator=adaptive_avg_pool2d ;",
    "skips lp skips un skips roi skips own skips aten", "adaptive" },
  { "gathered-adaptive-pool",
    "weights i 3,4,5,4,2 ; t = Transpose x perm=[2,3,0,1] ; g = GatherND t,i ; u = Transpose g "
    "perm=[4,5,0,1,2,3] ; y = ReduceMean u axes=[3,5] ;",
    "skips g", "adaptive" },

  { "note/empty-strides", "y = AveragePool x kernel_shape=[2,3] strides=[- ;",
    "y avg 2,6,10,12>2,6,5,4", "strides" },
  { "note/stored", "u = Mystery x ; stored u 1 2,3,4 ; y = GlobalMaxPool u ;", "y max 2,3,4>2,3,1",
    "stored for “u”" },
  { "note/no-batch", "y = MaxPool x kernel_shape=[2,2,2] ;", "y ?", "no batch axis" },
  { "note/pad", "ints n 0,0,1,1,0,0,1,1 ; p = Pad x,n ; y = MaxPool p kernel_shape=[3,3] ;",
    "y max 2,6,12,14>2,6,10,12", "Pad node “p”" },
  { "note/storage-order", "y,i = MaxPool x kernel_shape=[2,2] storage_order=1 ;",
    "y max 2,6,10,12>2,6,9,11", "storage_order" },
  { "note/half-average", "h = Cast x to=10 ; y = GlobalAveragePool h ;", "y avg 2,6,10,12>2,6,1,1",
    "in float" },
  { "note/dropped-window", "y = MaxPool x kernel_shape=[1,1] strides=[1,3] ceil_mode=1 ;",
    "y max 2,6,10,12>2,6,10,4", "for a size of 5" },
};

static void
append_shape (GString *text, char before, const GArray *shape)
{
  for (guint d = 0; d < shape->len; d++)
    g_string_append_printf (text, "%c%" G_GINT64_FORMAT, d > 0 ? ',' : before,
                            g_array_index (shape, gint64, d));
}

static void
append_sentence (GString *said, const char *sentence)
{
  if (sentence != NULL)
    g_string_append (said, sentence);
}

static void
describe_layer (const PsLayer *layer, GString *listed, GString *said)
{
  g_string_append_printf (listed, " %s %s", layer->node,
                          layer->has_problem ? ps_pool_type_to_string (layer->problem.type) : "?");
  if (layer->has_problem)
    {
      append_shape (listed, ' ', layer->input_shape);
      append_shape (listed, '>', layer->output_shape);
    }

  append_sentence (said, ps_message_get_text (layer->unsupported));
  for (guint i = 0; i < layer->notes.len; i++)
    append_sentence (said, ps_message_get_text (layer->notes.items[i]));
}

static PsLayers *
read_after_x (const char *rest)
{
  g_autofree char *statements = g_strconcat ("input x 1 2,6,10,12 ; ", rest, NULL);
  g_autoptr (GBytes) model = ps_test_onnx_model (statements);
  PsLayers *layers = ps_layers_new (PS_SOURCE_ONNX);
  g_autoptr (GError) error = NULL;

  ps_onnx_read (model, NULL, layers, NULL, &error);
  g_assert_no_error (error);

  return layers;
}

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (PsLayers) layers = read_after_x (test->statements);
  g_autoptr (GString) listed = g_string_new (NULL);
  g_autoptr (GString) said = g_string_new (NULL);

  for (guint i = 0; i < layers->layers->len; i++)
    describe_layer (ps_layers_get (layers, i), listed, said);

  for (guint i = 0; i < layers->skipped->len; i++)
    {
      const PsSkippedNode *skipped = layers->skipped->pdata[i];

      g_string_append_printf (listed, " skips %s", skipped->node);
      append_sentence (said, ps_message_get_text (skipped->reason));
    }

  g_assert_cmpstr (g_strchug (listed->str), ==, test->expected);
  if (test->says != NULL)
    ps_assert_contains (said->str, test->says);
}

static void
test_an_ordinary_pool_has_no_notes (void)
{
  g_autoptr (PsLayers) layers =
      read_after_x ("y = AveragePool x kernel_shape=[3,3] strides=[2,2] ceil_mode=1 ;");

  g_assert_cmpuint (ps_layers_get (layers, 0)->notes.len, ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  g_test_add_func ("/onnx-pools/an-ordinary-pool-has-no-notes", test_an_ordinary_pool_has_no_notes);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/onnx-pools/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }

  return g_test_run ();
}
