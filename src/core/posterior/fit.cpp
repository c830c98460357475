#include "fit.h"

#include <algorithm>
#include <cmath>
#include <exception>
#include <functional>
#include <utility>

#include "baseline.h"
#include "refine.h"

namespace sanov {
namespace {

// About one standard deviation, in the steps of a Maximum.
constexpr double kStepsInReach = 100;

// Open ranges are moved to the top of the posterior up to this many times.
constexpr int kMostPlacements = 4;

Points best_node(const Posterior& posterior) {
  const auto best =
      std::min_element(posterior.values.begin(), posterior.values.end(),
                       [](const Value& a, const Value& b) { return a.divergence < b.divergence; });
  const Index node = best - posterior.values.begin();
  return {posterior.nodes.u.col(node), {posterior.nodes.row[node]}};
}

Posterior integrate_target(Target& target, const ParameterMap& map,
                           const IntegrationSettings& settings, Monitor& monitor) {
  const bool is_proper = std::none_of(map.ranges.begin(), map.ranges.end(),
                                      std::mem_fn(&ParameterRange::may_be_improper));
  WatchedDensity watched(target, map);
  try {
    return integrate(is_proper ? static_cast<Density&>(target) : watched, settings, monitor);
  } catch (const PosteriorFailure& failure) {
    if (failure.reason != PosteriorFailure::Reason::kUnverified) throw;
    const Vector theta = map.theta(failure.u.data(), failure.row);
    if (const auto axis = watched.remote_axis(failure.u.data())) throw Runaway(*axis, theta, false);
    throw Unverified(theta);
  }
}

Fit fit_placed(const Terms& terms, const ParameterMap& map, const Prior& prior,
               IntegrationSettings settings, const Resources& resources) {
  Fit fit;
  fit.map = map;
  Posterior& posterior = fit.posterior;
  PosteriorChange change;
  const auto solve = [&](int level) {
    Target target(terms, map, prior, level, resources);
    settings.modes = posterior.modes;
    posterior = integrate_target(target, map, settings, resources.monitor);
    fit.least = target.least();
  };
  const auto measure_change = [&](int level) {
    change = change_of_posterior(
        terms, posterior.weight,
        [&](Index j) { return map.theta(posterior.nodes.u.col(j).data(), posterior.nodes.row[j]); },
        [&](Index j) { return posterior.values[j].log_likelihood; },
        std::vector<double>(terms.size()), level, resources);
    return change.variation;
  };
  fit.level = refine(terms, solve, measure_change).level;
  posterior.error += change.variation;
  posterior.log_evidence += change.log_evidence + total_log_constant(terms);

  // Pooled samples may each be best far from where they are best together.
  const Points starts = terms.size() == 1 ? best_node(posterior) : Points();
  const double baseline = relative_baseline(terms, fit.least, map, starts, resources);
  for (Value& value : posterior.values) {
    value.divergence = std::max(value.divergence - baseline, 0.0);
  }
  return fit;
}

}  // namespace

Fit fit_ranges(const Terms& terms, ParameterMap map, const Prior& prior,
               const IntegrationSettings& settings, const Resources& resources) {
  place_ranges(map, terms);
  std::exception_ptr first_runaway;
  for (int attempt = 1;; ++attempt) {
    try {
      return fit_placed(terms, map, prior, settings, resources);
    } catch (const Runaway& runaway) {
      if (!first_runaway) first_runaway = std::current_exception();
      if (!runaway.is_off_centre || attempt == kMostPlacements) break;
      place_ranges(map, runaway);
    } catch (const PosteriorFailure&) {
      if (!first_runaway) throw;
      break;
    } catch (const Unverified&) {
      if (!first_runaway) throw;
      break;
    }
  }
  std::rethrow_exception(first_runaway);
}

Minima least_distances(const Terms& terms, const std::vector<double>& sizes,
                       const ParameterMap& map, Points starts, double margin,
                       const Resources& resources) {
  const Prior flat;
  Minima minima;
  const auto solve = [&](int level) {
    Target target(terms, map, flat, level, resources);
    target.set_sizes(sizes);
    minima.level = level;
    if (map.ranges.empty()) {
      const std::vector<Value> values = target(starts, -kInfinity);
      minima.maxima.assign(values.size(), {});
      for (Index j = 0; j < length(values); ++j) {
        minima.maxima[j].row = starts.row[j];
        minima.maxima[j].value = values[j];
      }
    } else {
      minima.maxima = maximise_from(target, starts, margin, resources.monitor);
    }
    for (Index j = 0; j < length(minima.maxima); ++j) {
      const Maximum& maximum = minima.maxima[j];
      // A climb steps back from a value that fails, so it may have stopped short of the top.
      const Vector reach = kStepsInReach * VectorView(maximum.step.data(), length(maximum.step));
      if (target.has_failed_near(maximum.u, maximum.row, reach)) {
        throw Unverified(map.theta(maximum.u.data(), maximum.row));
      }
      std::copy(maximum.u.begin(), maximum.u.end(), starts.u.col(j).data());
    }
  };
  const auto measure_change = [&](int level) {
    const auto best = std::max_element(minima.maxima.begin(), minima.maxima.end(),
                                       [](const Maximum& a, const Maximum& b) {
                                         return a.value.log_likelihood < b.value.log_likelihood;
                                       });
    Target finer(terms, map, flat, level, resources);
    finer.set_sizes(sizes);
    const Points point{MatrixView(best->u.data(), length(best->u), 1), {best->row}};
    const Value value = finer(point, -kInfinity)[0];
    if (value.status == Status::kUnverified) throw Unverified(map.theta(best->u.data(), best->row));
    return change_of_distance(-best->value.log_likelihood, -value.log_likelihood);
  };
  try {
    refine(terms, solve, measure_change);
  } catch (const NotConverged&) {
    minima.has_converged = false;
  }
  return minima;
}

}  // namespace sanov
