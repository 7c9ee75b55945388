/* What a rewrite of a model changes, and what that saves. */

#pragma once

#include "app/document/ps-document.h"
#include "sim/rewrite/ps-rewrite.h"

/* Each layer that is replaced, with its cycles and its steps. */
PsTable *ps_table_of_rewrite (const PsRewrite *rewrite);

/* The total before and after, in a sentence. */
char *ps_describe_rewrite (const PsRewrite *rewrite);

/* Both, with the layers that are kept and what the user must know about the new file. */
void ps_document_add_rewrite (PsDocument *document, const PsRewrite *rewrite);
