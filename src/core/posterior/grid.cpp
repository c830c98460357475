#include "grid.h"

#include <algorithm>
#include <cmath>

#include "baseline.h"
#include "refine.h"

namespace sanov {
namespace {

// A value whose weight cannot reach 1e-12 of the best is not worth a greater effort.
constexpr double kLogNegligible = -27.6;

PooledSweep verified_sweep(const Terms& terms, const Route& route, int level,
                           const Resources& resources) {
  PooledSweep pooled = sweep(terms, route, Effort::kDivergence, level, resources);
  check_verified(pooled.totals, route.thetas);
  return pooled;
}

void read_divergences(const Terms& terms, const PooledSweep& pooled, const ParameterMap& model,
                      const Resources& resources, Divergences& out) {
  const double n = total_size(terms);
  const double baseline = relative_baseline(terms, pooled.least, model, {}, resources);
  out.least = pooled.least;
  out.divergence.clear();
  out.status.clear();
  for (const Total& total : pooled.totals) {
    out.divergence.push_back(n > 0 ? std::max((pooled.offset + total.distance) / n - baseline, 0.0)
                                   : 0);
    out.status.push_back(total.status);
  }
}

// Completes the provisional log terms wherever a value could matter. The most promising go first,
// since each may make the others negligible.
void complete_log_terms(const Terms& terms, const Route& route, const Vector& log_prior, int level,
                        const Resources& resources, PooledSweep& pooled) {
  std::vector<Total>& totals = pooled.totals;
  const auto log_weight = [&](Index j) { return log_prior[j] + totals[j].log_likelihood(); };
  const auto bound = [&](Index j) {
    return totals[j].headroom < kInfinity ? log_weight(j) + totals[j].headroom : kInfinity;
  };
  Indices pending;
  double best = -kInfinity;
  for (Index j = 0; j < route.size(); ++j) {
    if (!totals[j].doubtful) {
      best = std::max(best, log_weight(j));
    } else if (log_prior[j] - totals[j].distance > -kInfinity) {
      pending.push_back(j);
    }
  }
  std::stable_sort(pending.begin(), pending.end(),
                   [&](Index a, Index b) { return bound(a) > bound(b); });
  for (Index first = 0, batch = 2;; batch *= 2) {
    Index size = 0;
    while (size < batch && first + size < length(pending) &&
           bound(pending[first + size]) > best + kLogNegligible) {
      ++size;
    }
    if (size == 0) return;
    Matrix thetas(route.thetas.rows(), size);
    for (Index i = 0; i < size; ++i) thetas.col(i) = route.thetas.col(pending[first + i]);
    const PooledSweep full =
        sweep(terms, Route(thetas), Effort::kFull, level, resources, pooled.baselines);
    check_verified(full.totals, thetas);
    for (Index i = 0; i < size; ++i, ++first) {
      totals[pending[first]] = full.totals[i];
      best = std::max(best, log_weight(pending[first]));
    }
  }
}

// Gives the distance that it has taken off the log likelihoods.
double weigh(const PooledSweep& pooled, const Vector& log_prior, GridFit& fit) {
  const Index size = log_prior.size();
  fit.log_likelihood.resize(size);
  double nearest = kInfinity;
  for (Index j = 0; j < size; ++j) {
    fit.log_likelihood[j] = pooled.totals[j].pooled_log_term();
    if (log_prior[j] + fit.log_likelihood[j] > -kInfinity) {
      nearest = std::min(nearest, pooled.totals[j].distance);
    }
  }
  if (nearest == kInfinity) nearest = 0;
  double top = -kInfinity;
  for (Index j = 0; j < size; ++j) {
    fit.log_likelihood[j] -= pooled.totals[j].distance - nearest;
    top = std::max(top, log_prior[j] + fit.log_likelihood[j]);
  }
  fit.weight.assign(size, 0);
  fit.log_evidence = -kInfinity;
  fit.error = 0;
  if (top == -kInfinity) return nearest;
  double mass = 0;
  for (Index j = 0; j < size; ++j) {
    fit.weight[j] = std::exp(log_prior[j] + fit.log_likelihood[j] - top);
    mass += fit.weight[j];
  }
  for (Index j = 0; j < size; ++j) {
    fit.weight[j] /= mass;
    if (fit.weight[j] > 0) fit.error += fit.weight[j] * pooled.totals[j].error;
  }
  fit.log_evidence = top + std::log(mass) - nearest - pooled.offset;
  return nearest;
}

}  // namespace

Divergences divergences(const Terms& terms, const Route& route, const ParameterMap& model,
                        const Resources& resources) {
  PooledSweep pooled;
  refine(
      terms,
      [&](int level) {
        if (level == 0) pooled = verified_sweep(terms, route, level, resources);
      },
      [&](int level) {
        const PooledSweep coarser = std::move(pooled);
        pooled = verified_sweep(terms, route, level, resources);
        double change = 0;
        for (Index j = 0; j < route.size(); ++j) {
          change = std::max(change, change_of_distance(coarser.offset + coarser.totals[j].distance,
                                                       pooled.offset + pooled.totals[j].distance));
        }
        return change;
      });
  Divergences result;
  read_divergences(terms, pooled, model, resources, result);
  return result;
}

GridFit fit_grid(const Terms& terms, const Route& route, const Vector& log_prior,
                 const Resources& resources) {
  GridFit fit;
  PooledSweep pooled;
  double nearest = 0;
  PosteriorChange change;
  refine(
      terms,
      [&](int level) {
        pooled = verified_sweep(terms, route, level, resources);
        read_divergences(terms, pooled, {}, resources, fit);
        complete_log_terms(terms, route, log_prior, level, resources, pooled);
        nearest = weigh(pooled, log_prior, fit);
      },
      [&](int level) {
        change = change_of_posterior(
            terms, fit.weight, [&](Index j) -> Vector { return route.thetas.col(j); },
            [&](Index j) { return fit.log_likelihood[j] - nearest; }, pooled.baselines, level,
            resources);
        return change.variation;
      });
  fit.error += change.variation;
  fit.log_evidence += change.log_evidence + total_log_constant(terms);
  return fit;
}

}  // namespace sanov
