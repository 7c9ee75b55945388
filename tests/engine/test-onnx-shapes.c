/* Shape inference, seen through a pool that follows each case's last tensor, `y`. Folded integers
 * are seen as the shape that ConstantOfShape makes of them. */

#include "engine/formats/onnx/ps-onnx.h"
#include "tests/support/ps-test-onnx.h"

typedef struct
{
  const char *name;
  const char *statements; /* after `x`, which is float [2, 6, 10, 12] */
  const char *expected;   /* the shape of `y`, or a part of the reason that it has none */
} Case;

#define SHAPE "s = Shape x ; "
#define SHOW "y = ConstantOfShape v ;"
#define MISFIT "do not fit together"

static const Case cases[] = {
  { "conv",
    "weights w 8,3,3,5 ; y = Conv x,w group=2 strides=[2,1] pads=[1,0,1,0] dilations=[1,2] ;",
    "2,8,5,4" },
  { "conv-same", "weights w 8,6,3,3 ; y = Conv x,w strides=[3,5] auto_pad=SAME_LOWER ;",
    "2,8,4,3" },
  { "conv-too-large", "weights w 8,6,11,3 ; y = Conv x,w ;", MISFIT },
  { "conv-transpose",
    "weights w 6,2,3,3 ; y = ConvTranspose x,w group=3 strides=[2,2] pads=[1,1,1,1] "
    "output_padding=[1,0] ;",
    "2,6,20,23" },
  { "conv-transpose-same",
    "weights w 6,4,3,3 ; y = ConvTranspose x,w strides=[2,3] auto_pad=SAME_UPPER ;", "2,4,20,36" },
  { "conv-transpose-given",
    "weights w 6,4,3,3 ; y = ConvTranspose x,w strides=[2,2] output_shape=[22,25] ;", "2,4,22,25" },
  { "quantized",
    "weights k - ; weights w 4,6,3,3 ; q = QuantizeLinear x,k ; c = QLinearConv q,k,k,w ; y = "
    "DequantizeLinear c,k ;",
    "2,4,8,10" },
  { "pool-ceil", "y = LpPool x kernel_shape=[3,3] strides=[2,2] ceil_mode=1 ;", "2,6,5,6" },
  { "unpool", "y = MaxUnpool x,x kernel_shape=[2,3] strides=[2,2] ;", "2,6,20,25" },
  { "roi-align", "weights r 5,4 ; y = RoiAlign x,r output_height=7 output_width=3 ;", "5,6,7,3" },
  { "grid-sample", "weights t 2,2,3 ; ints n 2,6,4,5 ; g = AffineGrid t,n ; y = GridSample x,g ;",
    "2,6,4,5" },
  { "space-to-depth", "y = SpaceToDepth x blocksize=2 ;", "2,24,5,6" },
  { "depth-to-space", "weights w 1,18,2,3 ; y = DepthToSpace w blocksize=3 ;", "1,2,6,9" },
  { "col2im", "weights w 1,12,9 ; ints n 4,4 ; ints b 2,2 ; y = Col2Im w,n,b ;", "1,3,4,4" },
  { "resize-scales", "floats f 1,1,0.7,1.5 ; y = Resize x,,f ;", "2,6,7,18" },
  { "resize-opset-10", "floats f 1,1,2,2 ; y = Resize x,f ;", "2,6,20,24" },
  { "resize-sizes", "floats e - ; ints n 2,6,3,4 ; y = Resize x,e,e,n ;", "2,6,3,4" },
  { "resize-aspect",
    "ints n 6,6 ; y = Resize x,,,n axes=[-2,-1] keep_aspect_ratio_policy=not_larger ;", "2,6,5,6" },
  { "resize-external", "weights f 4 ; y = Resize x,,f ;", "not in the file" },
  { "upsample", "y = Upsample x scales=[1.0,1.0,2.0,3.0] ;", "2,6,20,36" },
  { "upsample-opset-1", "y = Upsample x height_scale=2.0 width_scale=0.5 ;", "2,6,20,6" },
  { "crop", "ints n 4,20 ; y = CenterCropPad x,n axes=[2,3] ;", "2,6,4,20" },
  { "pad", "y = Pad x pads=[0,0,1,-2,0,0,3,0] ;", "2,6,14,10" },
  { "pad-axes", "ints p 1,2 ; ints a -1 ; y = Pad x,p,,a ;", "2,6,10,15" },
  { "broadcast", "weights a 6,1,1 ; weights b 3,1,1,1,12 ; y = Sum x,a,b ;", "3,2,6,10,12" },
  { "broadcast-opset-6", "weights a 6 ; y = Add x,a broadcast=1 axis=1 ;", "2,6,10,12" },
  { "broadcast-misfit", "weights a 6 ; y = Add x,a ;", MISFIT },
  { "matmul", "weights w 6,12,5 ; weights u 5 ; m = MatMul x,w ; y = MatMul m,u ;", "2,6,10" },
  { "gemm", "f = Flatten x axis=2 ; weights w 7,120 ; y = Gemm f,w transB=1 ;", "12,7" },
  { "einsum", "weights w 12,5 ; y = Einsum x,w equation=b...ij,jk->k...bi ;", "5,6,2,10" },
  { "einsum-implicit", "weights w 12,5 ; y = Einsum x,w equation=z...j,ja ;", "6,10,5,2" },
  { "reduce", "ints a 1,-1 ; y = ReduceL2 x,a keepdims=0 ;", "2,10" },
  { "reduce-all", "y = ReduceL1 x ;", "1,1,1,1" },
  { "reduce-none", "y = ReduceL1 x noop_with_empty_axes=1 ;", "2,6,10,12" },
  { "argmax", "y = ArgMax x axis=1 ;", "2,1,10,12" },
  { "top-k", "ints k 3 ; v,y = TopK x,k axis=2 ;", "2,6,3,12" },
  { "lstm", "weights a 9,2,5 ; weights w 2,28,5 ; weights r 2,28,7 ; y = LSTM a,w,r ;", "9,2,2,7" },
  { "gru-state",
    "weights a 3,9,5 ; weights w 1,21,5 ; weights r 1,21,7 ; ,y = GRU a,w,r layout=1 ;", "3,1,7" },
  { "stft", "weights a 1,1000,1 ; int h 160 ; int n 400 ; w = HannWindow n ; y = STFT a,h,w ;",
    "1,4,201,2" },
  { "dft", "weights a 1,16,1 ; y = DFT a onesided=1 ;", "1,9,2" },
  { "reshape", "ints n 0,-1,4,3 ; y = Reshape x,n ;", "2,60,4,3" },
  { "reshape-misfit", "ints n 7,-1 ; y = Reshape x,n ;", MISFIT },
  { "squeeze", "u = Unsqueeze x axes=[0,-1] ; ints a 0 ; y = Squeeze u,a ;", "2,6,10,12,1" },
  { "transpose", "y = Transpose x perm=[0,3,1,2] ;", "2,12,6,10" },
  { "concat", "y = Concat x,x,x axis=-3 ;", "2,18,10,12" },
  { "split-uneven", "a,b,y = Split x axis=2 num_outputs=3 ;", "2,6,2,12" },
  { "split-sizes", "ints n 1,5 ; a,y = Split x,n axis=1 ;", "2,5,10,12" },
  { "slice",
    "ints b 1,-1 ; ints e 9223372036854775807,-9223372036854775808 ; ints a 2,3 ; ints t 2,-5 ; y "
    "= Slice x,b,e,a,t ;",
    "2,6,5,3" },
  { "slice-opset-1", "y = Slice x starts=[0,2] ends=[1,-1] ;", "1,3,10,12" },
  { "gather", "weights i 3,4 ; y = Gather x,i axis=1 ;", "2,3,4,10,12" },
  { "gather-nd", "weights i 2,5,1 ; y = GatherND x,i batch_dims=1 ;", "2,5,10,12" },
  { "tile", "ints n 1,2,1,3 ; y = Tile x,n ;", "2,12,10,36" },
  { "one-hot", "int n 5 ; floats f 0,1 ; y = OneHot x,n,f axis=1 ;", "2,5,6,10,12" },
  { "too-large", "ints n 1,1,1,2000000000 ; y = Tile x,n ;", MISFIT },
  { "rank-too-high", "y = Unsqueeze x axes=[0,1,2,3,4] ;", MISFIT },
  { "data-dependent", "y = NonZero x ;", "NonZero" },
  { "dangling", "y = Relu nothing ;", "no earlier node" },

  { "fold/shape-range", "v = Shape x start=-3 end=-1 ; " SHOW, "6,10" },
  { "fold/view",
    SHAPE "int i -1 ; g = Gather s,i ; u = Unsqueeze g axes=[0] ; ints m -1 ; n = Concat m,u "
          "axis=0 ; y = Reshape x,n ;",
    "120,12" },
  { "fold/integer-division",
    SHAPE "int k 4 ; int o 1 ; a = Add s,o ; d = Div a,k ; v = Mul d,k ; " SHOW, "0,4,8,12" },
  { "fold/float-scale",
    SHAPE "f = Cast s to=1 ; floats k 0.7 ; m = Mul f,k ; r = Floor m ; v = Cast r to=7 ; " SHOW,
    "1,4,7,8" },
  { "fold/modulo", SHAPE "n = Neg s ; int k 7 ; v = Mod n,k ; " SHOW, "5,1,4,2" },
  { "fold/division-by-zero", SHAPE "int k 0 ; v = Div s,k ; " SHOW, "computed at run time" },
  { "fold/expand", SHAPE "ints t 3,-1,-1,-1 ; int m -1 ; e = Equal t,m ; v = Where e,s,t ; " SHOW,
    "3,6,10,12" },
  { "fold/clip", SHAPE "int l 3 ; int h 11 ; v = Clip s,l,h ; " SHOW, "3,6,10,11" },
  { "fold/product", SHAPE "p = ReduceProd s ; a,b = Split s ; v = Concat b,p axis=0 ; " SHOW,
    "10,12,1440" },
  { "fold/range",
    "int a 9 ; int b 2 ; int c -3 ; r = Range a,b,c ; ints n 2 ; v = Tile r,n ; " SHOW,
    "9,6,3,9,6,3" },
  { "fold/constant",
    "a = Constant - value_ints=[3,4] ; b = Constant - value_int=2 ; v = Pow a,b ; " SHOW, "9,16" },
  /* PyTorch reorders F.pad's list in the graph. */
  { "fold/torch-pad",
    "ints p 1,2,3,4 ; ints n 4 ; f = ConstantOfShape n ; z = Cast f to=7 ; c = Concat p,z axis=0 ; "
    "ints two -1,2 ; r = Reshape c,two ; "
    "ints b -1 ; ints e -9223372036854775807 ; ints a 0 ; l = Slice r,b,e,a,b ; t = Transpose l ; "
    "v = Reshape t,b ; y = Pad x,v ;",
    "2,6,17,15" },
  { "fold/if",
    "k = Size x ; int n 1440 ; c = Equal k,n ; y = If c else_branch={ b = Relu x ; output b ; } "
    "then_branch={ a = Transpose x ; output a ; } ;",
    "12,10,6,2" },

  { "sequence/split", "int n 4 ; int i -1 ; q = SplitToSequence x,n axis=2 ; y = SequenceAt q,i ;",
    "2,6,2,12" },
  { "sequence/split-by-list",
    "ints n 1,5 ; int i 1 ; q = SplitToSequence x,n axis=1 ; y = SequenceAt q,i ;", "2,5,10,12" },
  { "sequence/unbind-and-stack",
    "q = SplitToSequence x axis=1 keepdims=0 ; e = SequenceErase q ; y = ConcatFromSequence e "
    "axis=-1 new_axis=1 ;",
    "2,10,12,5" },
  { "sequence/insert",
    "int i 0 ; t = Transpose x ; q = SequenceConstruct x,x ; r = SequenceInsert q,t,i ; y = "
    "SequenceAt r,i ;",
    "12,10,6,2" },
  { "sequence/join", "q = SequenceConstruct x,x,x ; y = ConcatFromSequence q axis=2 ;",
    "2,6,30,12" },
  { "sequence/length",
    "q = SplitToSequence x axis=2 ; n = SequenceLength q ; " SHAPE "v = Add s,n ; " SHOW,
    "12,16,20,22" },
  { "sequence/past-the-end", "int i 1 ; q = SequenceConstruct x ; y = SequenceAt q,i ;", MISFIT },
  { "sequence/is-no-tensor", "q = SequenceConstruct x ; y = Relu q ;", MISFIT },
  { "sequence/map",
    "ints n 1,5 ; q = SplitToSequence x,n axis=1 ; r = SequenceMap q body={ input a ; b = Concat "
    "a,a axis=1 ; output b ; } ; y = ConcatFromSequence r axis=1 ;",
    "2,12,10,12" },
  { "optional",
    "o = Optional x ; c = OptionalHasElement o ; y = If c then_branch={ a = OptionalGetElement o ; "
    "output a ; } else_branch={ b = Transpose x ; output b ; } ;",
    "2,6,10,12" },

  { "control/branches-agree",
    "input c 9 - ; y = If c then_branch={ a = Relu x ; output a ; } else_branch={ b = Neg x ; "
    "output b ; } ;",
    "2,6,10,12" },
  { "control/branches-differ",
    "input c 9 - ; y = If c then_branch={ a = Relu x ; output a ; } else_branch={ b = Transpose x "
    "; output b ; } ;",
    "computed at run time" },
  { "control/growing-loop",
    "int n 3 ; y = Loop n,,x body={ input i ; input c ; input a ; b = Concat a,x axis=1 ; output c "
    "; output b ; } ;",
    "2,24,10,12" },
  { "control/endless-growing-loop",
    "y = Loop ,,x body={ input i ; input c ; input a ; b = Concat a,x axis=1 ; output c ; output b "
    "; } ;",
    "computed at run time" },
  { "control/steady-loop",
    "input n 7 - ; y = Loop n,,x body={ input i ; input c ; input a ; b = Relu a ; output c ; "
    "output b ; } ;",
    "2,6,10,12" },
  { "control/long-loop",
    "int n 5000 ; y = Loop n, body={ input i ; input c ; b = Relu x ; output c ; output b ; } ;",
    "5000,2,6,10,12" },
  { "control/scan",
    "weights h 2,6 ; l,y = Scan h,x num_scan_inputs=1 scan_input_axes=[2] scan_output_axes=[-1] "
    "body={ input s ; input a ; output s ; output a ; } ;",
    "2,6,12,10" },
  { "control/call", "y = ai.graphcore:Call x callee={ input a ; b = Transpose a ; output b ; } ;",
    "12,10,6,2" },

  { "attention", "weights k 2,3,7,12 ; weights v 2,3,7,5 ; y = Attention x,k,v ;", "2,6,10,5" },
  { "attention-packed",
    "weights q 2,9,32 ; weights k 2,7,16 ; weights v 2,7,10 ; y = Attention q,k,v q_num_heads=4 "
    "kv_num_heads=2 ;",
    "2,9,20" },
  { "attention-cache", "weights k 2,3,7,12 ; weights p 2,3,4,12 ; a,y = Attention x,k,k,,p,p ;",
    "2,3,11,12" },
  { "linear-attention-state",
    "weights q 2,9,32 ; weights k 2,9,16 ; weights v 2,9,10 ; a,y = LinearAttention q,k,v "
    "q_num_heads=4 kv_num_heads=2 ;",
    "2,2,8,5" },
  { "causal-conv-state", "weights a 2,6,9 ; weights w 6,1,4 ; b,y = CausalConvWithState a,w ;",
    "2,6,3" },
  { "loss", "y = SoftmaxCrossEntropyLoss x,x reduction=none ;", "2,10,12" },
  { "determinant", "weights m 2,3,4,5,5 ; y = Det m ;", "2,3,4" },
  { "graphcore/subsample", "y = ai.graphcore:Subsample x strides=[1,1,3,2] ;", "2,6,4,6" },
  { "graphcore/dynamic-slice", "y = ai.graphcore:DynamicSlice x,x axes=[2] sizes=[4] ;",
    "2,6,4,12" },
  { "graphcore/reshape", "y = ai.graphcore:Reshape x shape=[2,60,12] ;", "2,60,12" },
  { "channels-last-pool",
    "y = com.microsoft:QLinearAveragePool x kernel_shape=[2,2] strides=[2,2] channels_last=1 ;",
    "2,3,5,12" },

  { "no-batch", "weights a 6,10,12 ; weights w 8,6,3,3 ; y = Conv a,w ;", "no batch axis" },
  { "external", "external a 2 ; ints b 4 ; n = Concat a,b axis=0 ; y = Reshape x,n ;",
    "“a”, which is in an external" },
  { "stored-batch-is-stale", "u = my:Mystery x ; stored u 1 1,3,4 ; y = Relu u ;",
    "stored for “u”" },
  { "stored-after-a-stale-one",
    "r = Relu x ; stored r 1 2,6,20,24 ; y = my:Mystery r ; stored y 1 2,6,20,24 ;",
    "stored for “y”" },

  { "function",
    "function my:Shrink a,p b { b = LpPool a kernel_shape=@k strides=@absent ; } ; y = my:Shrink x "
    "k=[3,4] ;",
    "2,6,8,9" },
  { "function-omits-input",
    "function my:Grow a,r,f b { b = Resize a,r,f ; } ; floats f 1,1,2,2 ; y = my:Grow x,,f ;",
    "2,6,20,24" },
  { "unknown", "u = my:Mystery x ; y = Relu u ;", "my:Mystery (node “u”)" },
  { "unknown-but-stored", "u = my:Mystery x ; stored u 1 2,3,4 ; y = Relu u ;", "2,3,4" },
  { "unknown-side-input", "u = my:Mystery x ; y = Clip x,u ;", "2,6,10,12" },
  { "stale-stored-shape", "y = Relu x ; stored y 1 2,6,11,13 ;", "2,6,10,12" },
};

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autofree char *statements =
      g_strconcat ("input x 1 2,6,10,12 ; ", test->statements, " probe = GlobalMaxPool y ;", NULL);
  g_autoptr (GBytes) model = ps_test_onnx_model (statements);
  g_autoptr (PsLayers) layers = ps_layers_new (PS_SOURCE_ONNX);
  g_autoptr (GError) error = NULL;
  g_autoptr (GString) shape = g_string_new (NULL);

  ps_onnx_read (model, NULL, layers, NULL, &error);
  g_assert_no_error (error);

  const PsLayer *probe = ps_layers_get (layers, layers->layers->len - 1);

  g_assert_cmpstr (probe->node, ==, "probe");

  for (guint d = 0; d < probe->input_shape->len; d++)
    g_string_append_printf (shape, "%s%" G_GINT64_FORMAT, d > 0 ? "," : "",
                            g_array_index (probe->input_shape, gint64, d));

  if (shape->len > 0)
    g_assert_cmpstr (shape->str, ==, test->expected);
  else if (strstr (ps_message_get_text (probe->unsupported), test->expected) == NULL)
    g_assert_cmpstr (ps_message_get_text (probe->unsupported), ==, test->expected);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/onnx-shapes/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }

  return g_test_run ();
}
