// The integral of a density over the unit box: by quadrature for a few parameters, and by
// importance sampling for many.
#ifndef SANOV_CORE_POSTERIOR_H
#define SANOV_CORE_POSTERIOR_H

#include <cstdint>
#include <functional>
#include <vector>

#include "density.h"
#include "failure.h"
#include "mode.h"
#include "shape.h"

namespace sanov {

using integration::Mode;

struct IntegrationSettings {
  // Multiplies the errors allowed.
  double slack = 1;
  // Called at most once, and only by the sampler. If it is empty, the seed is a constant.
  std::function<std::uint64_t()> seed;
  // Those of a density that differs little from this one. They take the place of a search.
  std::vector<Mode> modes;
  // Few nodes, which are enough for the moments of a nearly normal posterior but not for its shape.
  bool is_coarse = false;
};

struct Posterior {
  // Only nodes that have some weight. `weight` sums to one, and is proportional to the density
  // times the volume.
  Points nodes;
  std::vector<Value> values;
  std::vector<double> log_volume;
  std::vector<double> weight;

  double log_evidence = 0;
  // Relative, of the mass. It includes the posterior mean of the values' own errors.
  double error = 0;

  bool is_sampled = false;
  double effective_size = 0;
  double pareto_k = 0;

  std::vector<Mode> modes;  // The greatest first.
  Shape shape;
};

// Throws a PosteriorFailure rather than return what it could not verify.
Posterior integrate(Density& density, const IntegrationSettings& settings, Monitor& monitor);

}  // namespace sanov

#endif
