/* Separate: some axes first and the others after, so that an output costs the sum of the window's
 * sides and not their product. Applied again, it reaches every order and grouping. */

#include "engine/strategy/ps-site.h"

void
ps_propose_separate (const PsSite *site)
{
  ps_site_split (site, NULL);
}
