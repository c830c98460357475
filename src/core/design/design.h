// The statistic that loses least, and the information that any statistic keeps.
#ifndef SANOV_CORE_DESIGN_H
#define SANOV_CORE_DESIGN_H

#include "law.h"

namespace sanov::design {

// A column for each component. On a finite support a row is a cell. On a range it holds the
// coefficients on the log ratio of one of the `anchors` to the next.
struct Design {
  Sizes anchors;
  Table table;
  int digits;  // Those of the coefficients that matter.
};

// Has up to `size` components, and fewer if those lose nothing. May throw a Failure.
Design best_design(const Members& members, Size size);

// The values of each of some statistics at a law's points.
using Statistics = std::function<std::vector<Table>(const Law& law)>;

// For each statistic, the share of the Fisher information that its first 1, 2, ... components
// keep, on average over the prior.
std::vector<Doubles> efficiencies(const Members& members, const Statistics& statistics);

// The total variation between two densities, from their `log_ratios` up to a constant, at points
// drawn from their average.
double total_variation(Doubles log_ratios);

}  // namespace sanov::design

#endif
