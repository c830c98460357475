#include "order_scores.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "../family/special.h"

namespace sanov {
namespace {

constexpr double kFewestObservations = 10;

// The log of a share that is still far above the least double.
constexpr double kLeastLogShare = -600;

// From the nearer tail, so that a figure far out keeps its digits. The figure divides a mass into
// two parts, which hold `below` and `above` ranks.
double beta_score(double log_lower, double log_upper, double below, double above) {
  if (std::min(log_lower, log_upper) == -kInfinity) return kInfinity;
  const double sign = log_lower - log_upper < std::log(below / above) ? 1 : -1;
  if (sign < 0) {
    std::swap(log_lower, log_upper);
    std::swap(below, above);
  }
  const double log_total = log_sum(log_lower, log_upper);
  // Below the least double, the chance goes as a power of the share.
  const double log_share = std::max(log_lower - log_total, kLeastLogShare);
  const double log_p = beta_log_tail(below, above, std::exp(log_share),
                                     std::exp(log_upper - log_total), Side::kLower) +
                       below * (log_lower - log_total - log_share);
  return log_p <= -kLogTwo ? sign * normal_lower_quantile(log_p)
                           : -sign * normal_lower_quantile(log_complement(log_p));
}

class ScoreEvaluator : public Evaluator {
 public:
  explicit ScoreEvaluator(const ScoreTerm& term) : term_(term) {}

  Outcome operator()(const double* theta, Effort /*effort*/, bool /*turning*/) override {
    const double deviance = term_.scores(theta).squaredNorm();
    if (std::isnan(deviance)) return {Status::kUnverified};
    if (deviance == kInfinity) return {Status::kInfeasible};
    return {Status::kOptimal, deviance / (2 * term_.traits().n)};
  }

 private:
  const ScoreTerm& term_;
};

}  // namespace

bool can_be_scored(const Summary& summary, const Support& support) {
  if (!support.is_dense() || summary.n < kFewestObservations || summary.order.empty()) return false;
  double last = support.lower;
  for (const OrderFigure& figure : summary.order) {
    if (!(middle(figure.value) > last)) return false;
    last = middle(figure.value);
  }
  return last < support.upper;
}

ScoreTerm::ScoreTerm(FamilyPointer family, const Summary& summary)
    : family_(std::move(family)), figures_(summary.order), edges_{-kInfinity}, ranks_{0} {
  traits_.n = summary.n;
  traits_.is_thread_safe = family_->traits().is_thread_safe;
  for (const OrderFigure& figure : figures_) edges_.push_back(middle(figure.value));
  for (const Ranks& ranks : ranks_of(summary)) ranks_.push_back(ranks.rank);
  edges_.push_back(kInfinity);
  ranks_.push_back(summary.n + 1);

  // From the middle outwards, which treats both tails alike.
  Indices order(figures_.size());
  std::iota(order.begin(), order.end(), 1);
  std::stable_sort(order.begin(), order.end(), [&](Index a, Index b) {
    return std::abs(figures_[a - 1].share - 0.5) < std::abs(figures_[b - 1].share - 0.5);
  });
  Indices given{0, length(edges_) - 1};
  for (const Index figure : order) {
    const auto above = std::upper_bound(given.begin(), given.end(), figure);
    conditions_.push_back({*(above - 1), figure, *above});
    given.insert(above, figure);
  }
}

std::unique_ptr<Evaluator> ScoreTerm::evaluator(int /*level*/) const {
  return std::make_unique<ScoreEvaluator>(*this);
}

Vector ScoreTerm::scores(const double* theta) const {
  std::vector<double> log_mass(edges_.size() - 1);
  family_->log_masses(edges_.data(), log_mass.size(), theta, log_mass.data());
  const auto between = [&](Index first, Index last) {
    return std::accumulate(log_mass.begin() + first, log_mass.begin() + last, -kInfinity, log_sum);
  };
  Vector result(length(conditions_));
  for (Index i = 0; i < result.size(); ++i) {
    const auto [below, figure, above] = conditions_[i];
    result[i] = beta_score(between(below, figure), between(figure, above),
                           ranks_[figure] - ranks_[below], ranks_[above] - ranks_[figure]);
  }
  return result;
}

double ScoreTerm::rounding_variance(const double* theta) const {
  const double n = traits_.n;
  double variance = 0;
  for (Index i = 0; i < length(figures_); ++i) {
    const std::array<double, 2> edges{figures_[i].value.lower, figures_[i].value.upper};
    if (edges[0] == edges[1]) continue;
    double log_mass = 0;
    family_->log_masses(edges.data(), 1, theta, &log_mass);
    const double share = ranks_[i + 1] / (n + 1);
    variance += kUniformVariance * std::exp(2 * log_mass) * (n + 2) / (share * (1 - share));
  }
  return variance;
}

}  // namespace sanov
