// Whether a chain's paths are long enough for the limit that the minimum of D gives for nothing.
#ifndef SANOV_CORE_PATH_MIXING_H
#define SANOV_CORE_PATH_MIXING_H

#include "../projection/solver.h"

namespace sanov {

// From 0 to 1, continuous in the minimising type `mass`. It is 1 if each path holds many stretches
// that are all but independent, and many of those add to every sum.
double weight_of_limit(const Solver& solver, const Problem& problem, const Vector& mass);

// The log probability of the finishes, if each falls in a state as often as the paths did.
double log_stationary_finishes(const Face& face, const Problem& problem, const Vector& mass);

}  // namespace sanov

#endif
