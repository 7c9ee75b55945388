# protobuf-c 1.5 deprecates its own driver, and Debian 12 has protoc in another package.
protoc = find_program(protobuf_dep.version().version_compare('>= 1.5.1') ? 'protoc' : 'protoc-c')

engine_sources += custom_target(
  'onnx-schema',
  input: 'onnx.proto',
  output: ['onnx.pb-c.c', 'onnx.pb-c.h'],
  command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'],
)

engine_sources += files(
  'ps-onnx-call.c',
  'ps-onnx-control.c',
  'ps-onnx-editor.c',
  'ps-onnx-layers.c',
  'ps-onnx-nodes.c',
  'ps-onnx-notes.c',
  'ps-onnx-pool.c',
  'ps-onnx-rules-elementwise.c',
  'ps-onnx-rules-linear.c',
  'ps-onnx-rules-movement.c',
  'ps-onnx-rules-sequence.c',
  'ps-onnx-rules-source.c',
  'ps-onnx-rules-spatial.c',
  'ps-onnx-rules.c',
  'ps-onnx-splice.c',
  'ps-onnx-symbols.c',
  'ps-onnx-trail.c',
  'ps-onnx-uses.c',
  'ps-onnx-value.c',
  'ps-onnx-walk.c',
  'ps-onnx-window.c',
  'ps-onnx-wire.c',
  'ps-onnx.c',
  'ps-wire.c',
)
