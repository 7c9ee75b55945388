/* The verdicts of a run. */

#pragma once

#include "app/document/ps-document.h"
#include "sim/verify/ps-run.h"

/* A heading with the run's verdict, then each pass with its own and the reasons. */
void ps_document_add_verdicts (PsDocument *document, const PsRun *run);
