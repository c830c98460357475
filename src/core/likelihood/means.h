// The term for bounds on the means of a statistic, on an infinite support.
#ifndef SANOV_CORE_MEANS_H
#define SANOV_CORE_MEANS_H

#include "../projection/projector.h"
#include "node_problem.h"
#include "term.h"

namespace sanov {

struct MeansTerm {
  TermPointer term;
  // If no sample has these sums, the points at which one was looked for; otherwise none.
  std::vector<double> searched;
};

// For one variable. `reference` is any value of the parameters.
MeansTerm means_term(const FamilyPointer& family, const Sums& sums, const double* reference,
                     const Settings& settings, Monitor& monitor);

// For several variables, whose density and statistic are a user's.
MeansTerm region_means_term(std::unique_ptr<Nodes> nodes, const Sums& sums,
                            const Settings& settings, Monitor& monitor);

}  // namespace sanov

#endif
