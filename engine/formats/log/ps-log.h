/* Reads the pooling layers and plans out of a PopLibs log, as it arrives in pieces of any size. */

#pragma once

#include "engine/formats/flags/ps-flags.h"
#include "engine/formats/layers/ps-layers.h"

#include <gio/gio.h>

/* Once this many layers are listed, exact repeats are only counted, so that a log of many
 * compilations takes no more memory than a log of a few. */
#define PS_LOG_MAX_WITH_REPEATS 1000

typedef struct PsLogReader PsLogReader;

/* Whether any line of `text` is a record of a PopLibs library. */
gboolean ps_log_sniff (const char *text, gsize length);

PsLogReader *ps_log_reader_new (void);
void ps_log_reader_free (PsLogReader *reader);

gboolean ps_log_reader_feed (PsLogReader *reader, const char *data, gsize length, GError **error);

/* Whether what was fed so far holds a record. */
gboolean ps_log_reader_is_log (const PsLogReader *reader);

/* The layers have the default target and layout, and only the options that the log gives away. */
PsLayers *ps_log_reader_finish (PsLogReader *reader, GError **error);

/* Looks for the target, layout and options under which Poolscope plans as the log says, leaving
 * alone whatever `given` sets. Gives them to the layers, says so in notes, and fills in the
 * agreement of each logged plan. Fails only if cancelled. */
gboolean ps_log_infer (PsLayers *layers, const PsFlags *given, GCancellable *cancellable,
                       GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PsLogReader, ps_log_reader_free)
