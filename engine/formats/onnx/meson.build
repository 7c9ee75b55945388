engine_sources += custom_target(
  'onnx-schema',
  input: 'onnx.proto',
  output: ['onnx.pb-c.c', 'onnx.pb-c.h'],
  command: [
    find_program('protoc-c'), '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@',
  ],
)

engine_sources += files(
  'ps-onnx-call.c',
  'ps-onnx-control.c',
  'ps-onnx-layers.c',
  'ps-onnx-notes.c',
  'ps-onnx-pool.c',
  'ps-onnx-rules-elementwise.c',
  'ps-onnx-rules-linear.c',
  'ps-onnx-rules-movement.c',
  'ps-onnx-rules-sequence.c',
  'ps-onnx-rules-source.c',
  'ps-onnx-rules-spatial.c',
  'ps-onnx-rules.c',
  'ps-onnx-symbols.c',
  'ps-onnx-trail.c',
  'ps-onnx-uses.c',
  'ps-onnx-value.c',
  'ps-onnx-walk.c',
  'ps-onnx-window.c',
  'ps-onnx-wire.c',
  'ps-onnx.c',
)
