// One step of a closed population, of which only the counts by state before and after are known.
// In this folder, a chain's network has a row for every state.
#ifndef SANOV_CORE_PERIOD_H
#define SANOV_CORE_PERIOD_H

#include <optional>
#include <vector>

#include "../projection/network.h"

namespace sanov {

struct Period {
  Vector before;
  Vector after;
  Vector moves;  // By cell: one table of whole numbers that has these margins.
  Mask usable;   // The cells that are positive in some such table.

  // By state: 1 if its count after is a free coordinate, and 0 if it is zero or the others fix it.
  Vector is_free;
};

using Periods = std::vector<Period>;

// Nothing if no table of the network's transitions has these margins, whose totals must agree.
std::optional<Period> make_period(const Network& network, const Vector& before,
                                  const Vector& after);

}  // namespace sanov

#endif
