// Fits and divergences at listed parameter values.
#ifndef SANOV_CORE_GRID_H
#define SANOV_CORE_GRID_H

#include <vector>

#include "../likelihood/pool.h"
#include "parameter_map.h"

namespace sanov {

struct Divergences {
  std::vector<double> divergence;  // By value: the terms' mean, weighted by their sizes.
  std::vector<Status> status;
  std::vector<double> least;  // By term.
};

// These throw Unverified or NotConverged. `model` is where relative_baseline() looks.
Divergences divergences(const Terms& terms, const Route& route, const ParameterMap& model,
                        const Resources& resources);

struct GridFit : Divergences {
  std::vector<double> log_likelihood;  // Up to a constant.
  std::vector<double> weight;
  double log_evidence = -kInfinity;  // It stays so if no value can explain the data.
  double error = 0;                  // From the quadrature over the data, in total variation.
};

GridFit fit_grid(const Terms& terms, const Route& route, const Vector& log_prior,
                 const Resources& resources);

}  // namespace sanov

#endif
