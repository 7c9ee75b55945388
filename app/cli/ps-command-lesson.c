/* `lesson`: its help, which poolscope-cli shows. The work is in ps-run-lesson.c. */

#include "config.h"

#include "app/cli/ps-commands.h"

#include <glib/gi18n-lib.h>

const PsCommand ps_command_lesson = {
  .name = "lesson",
  .usage = "[NAME|FILE] [--check] [-o FILE.pdf [--worksheet]]",
  .summary = N_ ("List, check or print lessons, or make slides of one"),
  .options =
      (const PsCliOption[]){
          { "check", NULL, N_ ("Play every step, and report each mistake with its line") },
          { "output", "FILE", N_ ("Write slides as PDF"), 'o' },
          { "worksheet", NULL, N_ ("Write a worksheet instead, with the answers on a last page") },
          { NULL },
      },
  .examples =
      (const PsCliExample[]){
          { "", N_ ("List them all") },
          { "mine.lesson --check", N_ ("Find the mistakes in a lesson of your own") },
          { "2 -o slides.pdf", N_ ("A slide for each step of the second lesson") },
          { NULL },
      },
  .program = "poolscope-report",
};
