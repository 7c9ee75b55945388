/* Charts as compact SVG. cairo numbers its ids from counters that live as long as the process,
 * repeats the same ones in every picture, and writes six decimals. Its output is therefore read
 * back and written again: with ids in order of appearance, and each letter's outline only once. */

#pragma once

#include "app/charts/toolkit/ps-chart.h"

/* The pictures of one document, which share their ids and letters. */
typedef struct PsSvgWriter PsSvgWriter;

PsSvgWriter *ps_svg_writer_new (void);
void ps_svg_writer_free (PsSvgWriter *writer);

/* Appends the elements that draw an allocated chart, for inside an <svg> of that size. */
void ps_svg_writer_draw (PsSvgWriter *writer, PsChart *chart, double width, double height,
                         GString *svg);

/* Appends a <defs> with the letters of all that was drawn. */
void ps_svg_writer_append_letters (const PsSvgWriter *writer, GString *svg);

/* To a hundredth, in any locale. */
void ps_svg_append_number (GString *svg, double value);

/* As printf(), but strings are escaped as text, for SVG and HTML alike. */
void ps_markup_append (GString *markup, const char *format, ...) G_GNUC_PRINTF (2, 3);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsSvgWriter, ps_svg_writer_free)
