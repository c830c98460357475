// Continuous observations are infinitely far from every density, so their divergence is measured
// from the best parameter value.
#ifndef SANOV_CORE_BASELINE_H
#define SANOV_CORE_BASELINE_H

#include <vector>

#include "../likelihood/pool.h"
#include "density.h"
#include "parameter_map.h"

namespace sanov {

// What to take off the terms' mean divergence. Each term's best value is that which gave its
// `least`, unless `map` has a better. The search for that may be given `starts`.
double relative_baseline(const Terms& terms, const std::vector<double>& least,
                         const ParameterMap& map, const Points& starts, const Resources& resources);

}  // namespace sanov

#endif
