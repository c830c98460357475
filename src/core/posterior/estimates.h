// The few figures that a table of many studies keeps of each posterior.
#ifndef SANOV_CORE_ESTIMATES_H
#define SANOV_CORE_ESTIMATES_H

#include <vector>

#include "parameter_map.h"
#include "posterior.h"

namespace sanov {

// A column for each study. The moments and the divergence of one that is not recorded stay NaN.
struct Estimates {
  Estimates(Index studies, Index axes, Index probabilities);

  // Gives the parameters of the node that has the least divergence. Threads may record different
  // studies at once.
  Vector record(Index study, const Posterior& posterior, const ParameterMap& map,
                const std::vector<double>& probabilities);

  Matrix mean;
  Matrix sd;
  std::vector<Matrix> positions;  // By axis: the quantiles, as shares of the range.
  // At the best node. These bound the tests of fit, so that few studies need them.
  Vector divergence;
  Vector full_groups;
  Vector score_deviance;
  Vector score_count;
};

// How many groups of a term's cells are sure to stay apart in the test of fit, near `theta`.
Index count_full_groups(const Term& term, const Vector& theta);

}  // namespace sanov

#endif
