/* Writes ONNX files for tests, sharing no code with the reader. */

#pragma once

#include <glib.h>

#define PS_TEST_ONNX_DATA_FILE "model.data"

/* From statements that each end with " ;", their words separated by spaces:
 *
 *   input x 1 batch,3,8,8 ;     a graph input, with its element type and its sizes or names
 *   stored y 1 1,3,4,4 ;        a stored inner shape
 *   output y ;
 *   weights w 8,3,3,3 ;         a float initializer without data
 *   external e 4 ;              integers of that shape, in PS_TEST_ONNX_DATA_FILE
 *   ints s 1,-1 ;  int i 0 ;  floats f 1,1,2,2 ;
 *   y,z = Op x,,w name=3 name=[1,2] name=0.5 name=[1.0,2.0] name=TEXT name=@ref name={ … } ;
 *   function domain:Name a,b y { … } ;
 *
 * "-" is an empty list. Nodes have no names, so the reader calls them after their first outputs. */
GBytes *ps_test_onnx_model (const char *statements);
/* Only the graph, for a caller who adds to it. Functions are left out. */
GByteArray *ps_test_onnx_graph (const char *statements);

/* The protobuf wire format, for files that the statements cannot describe. */
void ps_test_wire_add_int (GByteArray *message, guint field, gint64 value);
/* Only the tag and the length; the contents are to follow. */
void ps_test_wire_add_header (GByteArray *message, guint field, guint64 length);
void ps_test_wire_add_bytes (GByteArray *message, guint field, gconstpointer data, gsize length);

/* A model in which `depth` If nodes each hold the next. */
GBytes *ps_test_onnx_nested_model (guint depth);
