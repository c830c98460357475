// Fits with continuous parameters, and the least divergence over them. These throw
// PosteriorFailure, Runaway, Unverified or NotConverged.
#ifndef SANOV_CORE_FIT_H
#define SANOV_CORE_FIT_H

#include <vector>

#include "maximum.h"
#include "open_ranges.h"
#include "posterior.h"
#include "target.h"

namespace sanov {

struct Fit {
  // Its error covers the terms' quadrature, and its evidence has their constants. Divergences are
  // less relative_baseline().
  Posterior posterior;
  std::vector<double> least;  // By term: the least divergence that was seen.
  int level = 0;
  ParameterMap map;  // With its open ranges placed.
};

Fit fit_ranges(const Terms& terms, ParameterMap map, const Prior& prior,
               const IntegrationSettings& settings, const Resources& resources);

struct Minima {
  std::vector<Maximum> maxima;  // Of minus the distance, one for each start.
  int level = 0;
  bool has_converged = true;  // In the levels.
};

// The local minima of the sum of sizes[i] * D[i]. `margin` is as for maximise_from().
Minima least_distances(const Terms& terms, const std::vector<double>& sizes,
                       const ParameterMap& map, Points starts, double margin,
                       const Resources& resources);

}  // namespace sanov

#endif
