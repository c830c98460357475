// Sums of a chain on a range that one far step can dominate.
#ifndef SANOV_CORE_CHAIN_TAILS_H
#define SANOV_CORE_CHAIN_TAILS_H

#include "chain_ends.h"

namespace sanov::chain {

struct LargestStep {
  double log_term = 0;       // To be added to the Gaussian term.
  double rare_variance = 0;  // What neither ordinary steps nor the ends explain, in all the sums.
};

// Conditions on the most extreme step, as largest.h does for independent data. The steps' effects
// on the sums are uncorrelated, and count as independent. The `directions` are those of the
// program's sensitivity.
LargestStep largest_step(const Sketch& sketch, const Columns& columns, const Layout& layout,
                         const Mesh& mesh, const FlowProgram& program,
                         const std::vector<Doubles>& directions);

// The first known component that grows faster than the chance of a far step falls, if there is one.
// It has no mean, and one step outweighs all the others in its sum, however long the chain is.
std::optional<std::size_t> component_without_mean(const Transition& transition,
                                                  const Sketch& sketch, const double* theta);

}  // namespace sanov::chain

#endif
