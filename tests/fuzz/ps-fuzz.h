/* What the fuzz targets share. Besides not crashing, a reader must either succeed or explain. */

#pragma once

#include <stdint.h>

#include "engine/formats/layers/ps-layers.h"

/* libFuzzer's entry point, which each target defines. */
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* There is an error exactly if the reader failed, and its message can be shown. */
void ps_fuzz_check_outcome (gboolean succeeded, const GError *error);

/* A valid problem survives being saved and read again, as a file and as a command line. */
void ps_fuzz_check_problem (const PsProblem *problem);

/* Each layer has either a valid problem or a reason. `layers` is NULL if the reader failed. */
void ps_fuzz_check_layers (const PsLayers *layers, const GError *error);
