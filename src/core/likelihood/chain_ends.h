// How a chain's ends enter its program, and its log term.
#ifndef SANOV_CORE_CHAIN_ENDS_H
#define SANOV_CORE_CHAIN_ENDS_H

#include "chain_layout.h"

namespace sanov::chain {

using Columns = std::vector<KnownSums::Column>;

FlowProblem flow_problem(const Sketch& sketch, const Columns& columns, const Layout& layout,
                         const States& states);

// Unknown ends fall where the chain spends its time. This is what the program pays for moving them
// from there, which belongs to the log term and not to the divergence.
double cost_of_ends(const Sketch& sketch, const Layout& layout, const States& states,
                    const Doubles& potential);

// The log density of the known finishes, among the minimiser's arrivals.
double log_finishing(const Sketch& sketch, const Layout& layout, const Mesh& mesh,
                     const FlowProgram& program);

// The log density of the sums that are known exactly, times the probability of those that are whole
// numbers or lie in intervals: see projection/saddlepoint.h.
double log_saddlepoint(const Sketch& sketch, const Columns& columns, const Doubles& covariance);

}  // namespace sanov::chain

#endif
