// What the notes of a fit need to know of a marginal posterior.
#ifndef SANOV_CORE_OUTLINE_H
#define SANOV_CORE_OUTLINE_H

#include <vector>

namespace sanov {

struct Outline {
  double distance_from_prior;  // The largest gap between their distribution functions.
  // The density at the edge is over a tenth of its peak.
  bool reaches_lower;
  bool reaches_upper;
  // It somewhere falls to a quarter of what it reaches on both sides.
  bool has_valley;
};

// Each is a vector of quantiles in the unit box that cut the mass into equal parts, a hundred or
// more. That of a uniform prior may be empty.
Outline outline(const std::vector<double>& posterior, const std::vector<double>& prior);

}  // namespace sanov

#endif
