/* `report`: its help, which poolscope-cli shows. The work is in report-main.c. */

#include "config.h"

#include "app/cli/ps-cli-plans.h"
#include "app/cli/ps-commands.h"

#include <glib/gi18n-lib.h>

static const PsCliOption options[] = {
  { "output", "FILE",
    N_ ("The file, ending in .html, .pdf, .svg, .png, .json, .csv or .trace.json"), 'o' },
  { "baseline", "SOURCE", N_ ("Compare with a file, a preset, or quoted flags") },
  { "chart", "NAME",
    N_ ("For SVG and PNG: heatmap (the default), compute, received, sent, memory, outputs, "
        "balance, partition, breakdown, timeline, capacity, gap, candidates, landscape, faster, "
        "errors, difference, layers, lowering or flow. Put bwd- in front for the backward pass") },
  { "size", "WxH", N_ ("The size of a chart, in pixels") },
  { "dark", NULL, N_ ("Draw a chart on a dark ground") },
  PS_CLI_STEP_OPTION,
  { NULL },
};

static const PsCliExample examples[] = {
  { "--preset resnet50-stem -o stem.html", N_ ("A page that needs nothing else") },
  { "model.onnx -o model.pdf", N_ ("A table of layers, and a section for each") },
  { "problem.json -o slide.svg --chart bwd-timeline --size 1920x1080",
    N_ ("One chart for a slide") },
  { "new.json --baseline old.json -o change.html", N_ ("What a change did to the plan") },
  { NULL },
};

const PsCommand ps_command_report = {
  .name = "report",
  .usage = "SOURCE -o FILE [--chart NAME] [--size WxH] [--baseline SOURCE]",
  .summary = N_ ("Write a report, a chart, a table or a trace"),
  .options = options,
  .examples = examples,
  .n_sources = 1,
  .program = "poolscope-report",
};
