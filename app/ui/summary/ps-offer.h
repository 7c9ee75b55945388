/* Says beside the leading figure how much faster than the plan that is shown the layer could be,
 * and leads to the Faster view. It is empty while there is nothing to offer. */

#pragma once

#include "app/ui/widgets/ps-view.h"

#define PS_TYPE_OFFER (ps_offer_get_type ())
G_DECLARE_FINAL_TYPE (PsOffer, ps_offer, PS, OFFER, PsView)
