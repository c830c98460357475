#include "refine.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sanov {
namespace {

constexpr int kFinestLevel = 4;

// In total variation, or as change_of_distance() has it.
constexpr double kConverged = 0.003;

constexpr Index kProbes = 16;
constexpr Index kRunnersUp = 4;

struct Probes {
  Indices nodes;
  std::vector<double> weight;
};

// A systematic sample of the nodes. Where a few hold nearly all the mass, those are taken with the
// runners-up, which a finer quadrature might favour.
Probes choose_probes(const std::vector<double>& weight) {
  Probes probes;
  double below = 0;
  Index drawn = 0;
  for (Index node = 0; node < length(weight); ++node) {
    below += weight[node];
    const Index reached = std::lround(below * kProbes);
    if (reached > drawn) probes.nodes.push_back(node);
    drawn = reached;
  }
  if (length(probes.nodes) == kProbes) {
    probes.weight.assign(kProbes, 1);
    return probes;
  }
  Indices ranked(weight.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  const Index size = std::min(kProbes + kRunnersUp, length(ranked));
  std::partial_sort(ranked.begin(), ranked.begin() + size, ranked.end(),
                    [&](Index a, Index b) { return weight[a] > weight[b]; });
  probes.nodes.clear();
  for (Index i = 0; i < size && weight[ranked[i]] > 0; ++i) {
    probes.nodes.push_back(ranked[i]);
    probes.weight.push_back(weight[ranked[i]]);
  }
  return probes;
}

}  // namespace

void check_verified(const std::vector<Total>& totals, const Matrix& thetas) {
  for (Index j = 0; j < length(totals); ++j) {
    if (totals[j].status == Status::kUnverified) throw Unverified(thetas.col(j));
  }
}

Refinement refine(const Terms& terms, const std::function<void(int)>& solve,
                  const std::function<double(int)>& change) {
  for (int level = 0;; ++level) {
    solve(level);
    if (!has_levels(terms)) return {};
    const double moved = change(level + 1);
    if (moved < kConverged) return {level, moved};
    if (level + 1 == kFinestLevel) throw NotConverged(moved);
  }
}

PosteriorChange change_of_posterior(const Terms& terms, const std::vector<double>& weight,
                                    const std::function<Vector(Index)>& theta,
                                    const std::function<double(Index)>& log_likelihood,
                                    const std::vector<double>& baselines, int level,
                                    const Resources& resources) {
  const Probes probes = choose_probes(weight);
  const Index size = length(probes.nodes);
  if (size == 0) return {};
  Matrix thetas(theta(probes.nodes[0]).size(), size);
  for (Index j = 0; j < size; ++j) thetas.col(j) = theta(probes.nodes[j]);
  const PooledSweep finer = sweep(terms, Route(thetas), Effort::kFull, level, resources, baselines);
  check_verified(finer.totals, thetas);

  std::vector<double> after(size);
  for (Index j = 0; j < size; ++j) {
    after[j] = finer.totals[j].log_likelihood() - log_likelihood(probes.nodes[j]);
  }
  const double top = *std::max_element(after.begin(), after.end());
  for (Index j = 0; j < size; ++j) after[j] = probes.weight[j] * std::exp(after[j] - top);
  const double mass_before = std::accumulate(probes.weight.begin(), probes.weight.end(), 0.0);
  const double mass_after = std::accumulate(after.begin(), after.end(), 0.0);
  PosteriorChange change{0, top + std::log(mass_after / mass_before)};
  for (Index j = 0; j < size; ++j) {
    change.variation += std::abs(after[j] / mass_after - probes.weight[j] / mass_before) / 2;
  }
  return change;
}

double change_of_distance(double before, double after) {
  if (before == after) return 0;
  const double spread = 1 + std::sqrt(std::max(std::min(before, after), 0.0));
  return std::abs(after - before) / (spread * spread);
}

}  // namespace sanov
