#include "posterior.h"

#include <cmath>
#include <utility>

#include "integrators.h"
#include "search.h"
#include "seed.h"

namespace sanov {

using namespace integration;

namespace {

// Nodes with less weight are left out, and with them any whose values were only rough.
constexpr double kLeastWeight = 1e-11;

Posterior integrate_from(Surface& surface, const std::vector<Mode>& modes,
                         const IntegrationSettings& settings) {
  if (settings.is_coarse) return integrate_near_mode(surface, modes.front());
  if (surface.dimension() <= kMostLevels) {
    try {
      return integrate_lines(surface, modes, settings.slack);
    } catch (const PosteriorFailure& failure) {
      // In three dimensions, jumps can need more nodes than sampling needs draws.
      const bool is_costly = failure.reason == PosteriorFailure::Reason::kManyNodes;
      if (!is_costly || surface.dimension() < kMostLevels) throw;
    }
  }
  return sample(surface, modes, settings.seed ? settings.seed() : 0);
}

}  // namespace

void integration::set_nodes(Posterior& posterior, const Batch& points,
                            const std::vector<Value>& values, Indices kept) {
  const Index dimension = length(points.z) / length(points.row);
  double total = 0;
  Index count = 0;
  for (Index k = 0; k < length(kept); ++k) {
    if (posterior.weight[k] < kLeastWeight) continue;
    kept[count] = kept[k];
    total += posterior.weight[count++] = posterior.weight[k];
  }
  kept.resize(count);
  posterior.weight.resize(count);
  posterior.nodes.u.resize(dimension, length(kept));
  posterior.nodes.row.reserve(kept.size());
  posterior.values.reserve(kept.size());
  posterior.log_volume.reserve(kept.size());
  for (Index k = 0; k < length(kept); ++k) {
    const Index i = kept[k];
    for (Index axis = 0; axis < dimension; ++axis) {
      posterior.nodes.u(axis, k) = from_logit(points.z[i * dimension + axis]);
    }
    posterior.nodes.row.push_back(points.row[i]);
    posterior.values.push_back(values[i]);
    posterior.weight[k] /= total;
    posterior.log_volume.push_back(std::log(posterior.weight[k]) +
                                   (posterior.log_evidence - values[i].log_density()));
  }
}

Posterior integrate(Density& density, const IntegrationSettings& settings, Monitor& monitor) {
  Surface surface(density, monitor);
  std::vector<Mode> modes = find_modes(surface, settings.modes);
  if (modes.empty()) throw surface.no_mass();
  Posterior posterior = integrate_from(surface, modes, settings);
  posterior.modes = std::move(modes);
  return posterior;
}

}  // namespace sanov
