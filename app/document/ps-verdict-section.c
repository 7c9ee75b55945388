#include "config.h"

#include "app/document/ps-verdict-section.h"

#include "app/words/ps-verdict-words.h"
#include "app/words/ps-wording.h"

#include <glib/gi18n-lib.h>

void
ps_document_add_verdicts (PsDocument *document, const PsRun *run)
{
  static const char *const headings[] = {
    [PS_GRADE_VERIFIED] = N_ ("Verification passed"),
    [PS_GRADE_IMPRECISE] = N_ ("Verification: right, but IMPRECISE"),
    [PS_GRADE_FAILED] = N_ ("Verification FAILED"),
  };
  PsTable *table = ps_table_new ("llw", NULL);

  for (PsPassId pass = 0; pass < PS_N_PASSES; pass++)
    {
      const PsVerdict *verdict = &run->verdicts[pass];

      if (!verdict->checked)
        continue;

      g_auto (GStrv) lines = ps_verdict_describe (run, pass);

      ps_table_add_row (table, ps_name_pass (pass), ps_name_grade (verdict->grade), lines[0], NULL);
      if (verdict->grade != PS_GRADE_VERIFIED)
        ps_table_style_row (table, PS_ROW_WARNING, NULL);
      for (guint i = 1; lines[i] != NULL; i++)
        ps_table_add_row (table, "", "", lines[i], NULL);
    }

  ps_document_take_headed_table (document, PS_TEXT_SECTION, _ (headings[run->grade]), table);
}
