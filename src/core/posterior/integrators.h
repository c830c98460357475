// The two ways to integrate a density whose modes are known. `slack` multiplies the errors allowed.
#ifndef SANOV_CORE_INTEGRATORS_H
#define SANOV_CORE_INTEGRATORS_H

#include <cstdint>
#include <vector>

#include "posterior.h"
#include "surface.h"

namespace sanov::integration {

// One axis inside another, for at most kMostLevels of them. It uses no random numbers.
Posterior integrate_lines(Surface& surface, const std::vector<Mode>& modes, double slack);

// Adaptive importance sampling.
Posterior sample(Surface& surface, const std::vector<Mode>& modes, std::uint64_t seed);

// Completes a posterior that has its evidence and the weights of the `kept` among some `points`.
void set_nodes(Posterior& posterior, const Batch& points, const std::vector<Value>& values,
               Indices kept);

// A few nodes about one mode. The result has no shape, and its error covers its first two moments.
Posterior integrate_near_mode(Surface& surface, const Mode& mode);

}  // namespace sanov::integration

#endif
