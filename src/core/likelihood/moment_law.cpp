#include "moment_law.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>

#include "../family/registry.h"
#include "../kernel/kernel.h"
#include "../projection/spacing.h"

namespace sanov {
namespace {

// Where the log density changes by less than this, Simpson's rule is as good as the distribution
// function, whose differences lose their digits.
constexpr double kNearlyLevel = 0.02;

// A component is a line if it misses one by less than this share of its size.
constexpr double kOnLine = 1e-11;

// The chance of equal counts is added up over the landmarks and a margin.
constexpr double kMargin = 5;
constexpr double kMostCounts = 2000;

struct MeanBounds {
  Interval mean;
  double log_slope = 0;
};

// None unless each of the first `count` components is a line in x.
std::optional<MeanBounds> mean_bounds(const Sums& sums, const std::vector<double>& points,
                                      std::size_t count) {
  const std::vector<double> all = sums.values_at(points);
  const VectorView x(points.data(), length(points));
  const Index low = x.size() / 3;
  const Index high = x.size() - 1 - low;
  MeanBounds bounds;
  bool is_exact = false;
  for (std::size_t j = 0; j < count; ++j) {
    const VectorView h(all.data() + j * points.size(), x.size());
    const double slope = (h[high] - h[low]) / (x[high] - x[low]);
    const auto miss = (h.array() - h[low] - slope * (x.array() - x[low])).abs();
    const auto size = h.array().abs() + std::abs(h[low]) + std::abs(h[high]);
    if (!(miss <= kOnLine * size).all() || slope == 0) return {};
    if (is_exact) continue;
    const double first = x[low] + (sums.lower[j] - h[low]) / slope;
    const double second = x[low] + (sums.upper[j] - h[low]) / slope;
    is_exact = sums.lower[j] == sums.upper[j];
    if (is_exact) bounds = {{}, std::log(std::abs(slope))};
    bounds.mean = {std::max(bounds.mean.lower, std::min(first, second)),
                   std::min(bounds.mean.upper, std::max(first, second))};
  }
  return bounds;
}

}  // namespace

MomentLaw::Draw::Draw(FamilyPointer family, Interval value)
    : family_(std::move(family)),
      value_(value),
      density_(family_->density_at({value.lower, (value.lower + value.upper) / 2, value.upper})) {}

double MomentLaw::Draw::log_likelihood(const double* theta) const {
  std::array<double, 3> at{};
  density_(theta, at.data());
  if (value_.lower == value_.upper) return at[0];
  const double below = at[0] - at[1];
  const double above = at[2] - at[1];
  const bool is_whole = family_->traits().support.is_whole;
  if (!is_whole && std::abs(below) + std::abs(above) < kNearlyLevel) {
    const double width = value_.upper - value_.lower;
    return at[1] + std::log(width * (std::exp(below) + 4 + std::exp(above)) / 6);
  }
  const std::array<double, 2> edges{value_.lower - (is_whole ? 1 : 0), value_.upper};
  family_->log_masses(edges.data(), 1, theta, at.data());
  return at[0];
}

std::optional<MomentLaw> MomentLaw::of_sums(const FamilyPointer& family, const Sums& sums,
                                            const std::vector<double>& points) {
  const Traits& traits = family->traits();
  const bool has_variance = sums.variance && sums.statistic.size == 2;
  const bool is_known = sums.are_events || sums.lower == sums.upper;
  if (!traits.holds_sums || (has_variance && !traits.has_chi_squared_spread) || !is_known ||
      sums.is_discounted || points.size() < 3)
    return {};
  const auto bounds = mean_bounds(sums, points, has_variance ? 1 : sums.statistic.size);
  if (!bounds) return {};
  Interval total{sums.n * bounds->mean.lower, sums.n * bounds->mean.upper};
  if (traits.support.is_whole) {
    std::tie(total.lower, total.upper) = Spacing{0, 1}.steps_within(total.lower, total.upper, 0);
  }
  if (total.lower > total.upper) return {};
  MomentLaw law(family, sums.n);
  law.sum_.emplace(family, total);
  law.log_slope_ = bounds->log_slope;
  if (has_variance) law.add_variance(*sums.variance);
  return law;
}

std::optional<MomentLaw> MomentLaw::of_variance(const FamilyPointer& family, double n,
                                                Interval variance) {
  if (variance.upper == 0 && !family->traits().support.is_dense()) return MomentLaw(family, n);
  if (!family->traits().has_chi_squared_spread) return {};
  MomentLaw law(family, n);
  law.add_variance(variance);
  return law;
}

void MomentLaw::add_variance(Interval variance) {
  squares_.emplace(make_gamma({"shape", "scale"}),
                   Interval{n_ * variance.lower, n_ * variance.upper});
}

// Counts too many to list are smooth enough to be sampled.
double MomentLaw::log_all_equal(const double* theta) const {
  std::vector<double> x = family_->traits().support.points;
  double stride = 1;
  if (x.empty()) {
    const std::vector<double> marks = family_->landmarks(theta);
    if (marks.empty()) return -kInfinity;
    const double first =
        std::max(std::floor(marks.front()) - kMargin, family_->traits().support.lower);
    const double span = marks.back() + kMargin - first;
    stride = std::ceil(span / kMostCounts);
    for (int i = 0; i * stride <= span; ++i) x.push_back(first + i * stride);
  }
  Vector log_p(length(x));
  family_->density_at(x)(theta, log_p.data());
  log_p *= n_;
  return kernel().log_sum_exp(log_p.data(), log_p.size()) + std::log(stride);
}

Outcome MomentLaw::complete(Outcome outcome, const double* theta) const {
  if (!is_solved(outcome.status)) return outcome;
  outcome.log_term = n_ * outcome.divergence;
  if (!sum_ && !squares_) outcome.log_term += log_all_equal(theta);
  if (sum_) outcome.log_term += sum_->log_likelihood(family_->sum_parameters(n_, theta).data());
  if (squares_) {
    const double sd = family_->moments(theta).value().sd;
    const std::array<double, 2> chi_squared{(n_ - 1) / 2, 2 * (sd * sd)};
    outcome.log_term += squares_->log_likelihood(chi_squared.data());
  }
  if (family_->traits().support.is_whole) {
    outcome.log_cell = log_slope_;
  } else {
    outcome.log_term -= log_slope_;
  }
  outcome.error = outcome.headroom = 0;
  return std::isnan(outcome.log_term) ? Outcome{Status::kUnverified} : outcome;
}

}  // namespace sanov
