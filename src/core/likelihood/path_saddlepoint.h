// The saddlepoint approximation to the probability of a chain's sums and finishes, on the cumulant
// function of its finite paths.
#ifndef SANOV_CORE_PATH_SADDLEPOINT_H
#define SANOV_CORE_PATH_SADDLEPOINT_H

#include <optional>

#include "path_plan.h"

namespace sanov {

// The log probability, or none if it could not be verified. `solver` holds the minimum of D for
// `log_p`, whose multipliers are the first guess.
std::optional<double> path_saddlepoint(const PathPlan& plan, const Solver& solver,
                                       const Vector& log_p, double n, Monitor& monitor);

}  // namespace sanov

#endif
