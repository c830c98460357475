#include "pool.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// The prior probabilities of the rule that a term assumes, and of types 6 and 7.
constexpr std::array<double, 3> kQuartileRuleWeights{0.2, 0.4, 0.4};

}  // namespace

double total_size(const Terms& terms) {
  double n = 0;
  for (const TermPointer& term : terms) n += term->traits().n;
  return n;
}

double total_log_constant(const Terms& terms) {
  double sum = 0;
  for (const TermPointer& term : terms) sum += term->traits().log_constant;
  return sum;
}

bool has_levels(const Terms& terms) {
  return std::any_of(terms.begin(), terms.end(),
                     [](const TermPointer& term) { return term->traits().has_levels; });
}

void Total::add(const Outcome& outcome, double n, double baseline) {
  status = std::max(status, outcome.status);
  if (!is_solved(outcome.status)) {
    distance = kInfinity;
    return;
  }
  distance += n * (outcome.divergence - baseline);
  log_term += outcome.log_term;
  error += outcome.error;
  by_quartile_rule[0] += outcome.by_quartile_rule[0];
  by_quartile_rule[1] += outcome.by_quartile_rule[1];
  if (outcome.doubtful) {
    doubtful = true;
    headroom += outcome.headroom;
  }
}

double Total::pooled_log_term() const {
  if (by_quartile_rule[0] == 0 && by_quartile_rule[1] == 0) return log_term;
  const auto [sixth, seventh] = by_quartile_rule;
  const double top = std::max({0.0, sixth, seventh});
  return log_term + top +
         std::log(kQuartileRuleWeights[0] * std::exp(-top) +
                  kQuartileRuleWeights[1] * std::exp(sixth - top) +
                  kQuartileRuleWeights[2] * std::exp(seventh - top));
}

PooledSweep sweep(const Terms& terms, const Route& route, Effort effort, int level,
                  const Resources& resources, const std::vector<double>& baselines) {
  PooledSweep pooled;
  pooled.totals.resize(route.size());
  for (Index i = 0; i < length(terms); ++i) {
    const std::vector<Outcome> outcomes = sweep(*terms[i], route, effort, level, resources);
    double least = kInfinity;
    for (const Outcome& outcome : outcomes) {
      if (is_solved(outcome.status)) least = std::min(least, outcome.divergence);
    }
    const double own = least < kInfinity ? least : 0;
    const double baseline = baselines.empty() ? own : baselines[i];
    const double n = terms[i]->traits().n;
    for (Index j = 0; j < route.size(); ++j) pooled.totals[j].add(outcomes[j], n, baseline);
    pooled.least.push_back(least);
    pooled.baselines.push_back(baseline);
    pooled.offset += n * baseline;
  }
  return pooled;
}

}  // namespace sanov
