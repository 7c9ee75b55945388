/* Some levels of a listing as read-only text, under a button for each level. The line that has the
 * cursor is the one picked, so the pointer and the keyboard work alike.
 *
 * Signals, with a PsListing and the index of a line: line-picked, and line-activated for a double
 * click or Enter. */

#pragma once

#include "app/listing/ps-listing.h"

#include <gtk/gtk.h>

#define PS_TYPE_LISTING_PANE (ps_listing_pane_get_type ())
G_DECLARE_FINAL_TYPE (PsListingPane, ps_listing_pane, PS, LISTING_PANE, GtkBox)

/* Lists the levels from `first` to `last`. `remark`, which may be NULL, follows their names. */
void ps_listing_pane_show (PsListingPane *self, const PsTiming *timing, PsLevel first, PsLevel last,
                           PsPassId pass, guint32 tile, const char *remark);

/* Marks the lines that are related to a place, and may bring the closest into view. */
void ps_listing_pane_mark (PsListingPane *self, const PsTouch *place, gboolean reveals);
