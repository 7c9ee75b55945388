/* Translated words for a diagnostic, as plain text. */

#pragma once

#include "sim/analysis/ps-diagnostics.h"

/* The last three are whole sentences. */
typedef struct
{
  const char *title; /* a few words */
  char *what;        /* what happens */
  char *why;
  char *remedy; /* what to change, and what that was found to save; empty if nothing would help */
} PsDiagnosticWords;

PsDiagnosticWords ps_diagnostic_describe (const PsDiagnostic *diagnostic);
void ps_diagnostic_words_clear (PsDiagnosticWords *words);

/* The three sentences as one paragraph. */
char *ps_diagnostic_to_message (const PsDiagnostic *diagnostic);

const char *ps_severity_get_label (PsSeverity severity);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PsDiagnosticWords, ps_diagnostic_words_clear)
