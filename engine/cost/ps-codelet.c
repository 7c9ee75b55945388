#include "config.h"

#include "engine/cost/ps-codelet.h"

#include "engine/cost/ps-modelled-cost.h"

#include <glib/gi18n-lib.h>

const PsCodeletInfo ps_codelet_table[PS_N_CODELETS] = {
#define PS_CODELET_ROW(id, ...) [id] = { __VA_ARGS__ },
#include "engine/cost/ps-codelet-rows.h"
#undef PS_CODELET_ROW
};

const char *
ps_codelet_name_operand (PsCodelet codelet, PsOperand operand)
{
  if (operand == PS_OPERAND_IN || operand == PS_OPERAND_OUT)
    return operand == PS_OPERAND_IN ? "in" : "out";

  return ps_codelet_get_info (codelet)->operand_names[operand];
}
