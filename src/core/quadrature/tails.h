// Where a statistic grows faster than the log density falls, as a lognormal's mean does, the least
// divergence is approached by a vanishing mass at infinity, which no sample has. Such a tail is cut
// where the sums show that no observation can lie.
#ifndef SANOV_CORE_TAILS_H
#define SANOV_CORE_TAILS_H

#include "line.h"
#include "sums.h"

namespace sanov {

// How fast the statistic grows along a tail, beside the fall of the log density.
enum class Growth : std::uint8_t { kSlower, kEqual, kFaster };
using Growths = BySide<Growth>;

// Judged against the family's heaviest tails, so that the answer is the same for every theta.
Growth tail_growth(const Family& family, const Sums& sums, const Interval& range, Place place,
                   Side side);

// The farthest that one observation can lie, or infinity if the sums do not say. The statistic is
// least at one of the `probes`, or far out.
double sample_bound(const Sums& sums, const Panels& panels, const std::vector<double>& probes,
                    Place place, const Growths& growths, Side side);

}  // namespace sanov

#endif
