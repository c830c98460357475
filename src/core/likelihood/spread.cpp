#include "spread.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "../quadrature/place.h"
#include "../quadrature/tails.h"
#include "summary_conflicts.h"

namespace sanov {
namespace {

// How near the centre must come to the mean, in standard errors, and in a survey in SDs.
constexpr double kPrecision = 3e-4;
constexpr double kRoughPrecision = 0.02;

constexpr int kMostSteps = 200;

// No step is longer than this many times the last, or the SD.
constexpr double kStepGrowth = 3;

// On a discrete support a sample may have the least variance there is, which rounding must not
// hide.
constexpr double kVarianceSlack = 1e-12;

// Where the model is flat, the means that are as good as the best are not counted past
// (n / this) ^ (1 / 4).
constexpr double kLeastFirmness = 0.01;

}  // namespace

Spread::Spread(FamilyPointer family, const Summary& summary, NodeSums rest, Place place)
    : family_(std::move(family)),
      rest_(std::move(rest)),
      variance_(summary.variance()),
      is_event_(variance_.lower < variance_.upper || (rest_.is_dense() && !summary.order.empty())),
      centre_of_rest_(place.centre) {
  const Support& support = family_->traits().support;
  if (!support.is_dense()) {
    variance_ = {variance_.lower * (1 - kVarianceSlack), variance_.upper * (1 + kVarianceSlack)};
  }
  if (!summary.order.empty()) tightest_mean_ = tightest_mean(summary, support);
  if (rest_.space == Space::kPoints) return;
  const Sums square{moments({2}, place.centre), {variance_.lower}, {variance_.upper}, rest_.n};
  const Interval range{std::max(support.lower, rest_.range.lower),
                       std::min(support.upper, rest_.range.upper)};
  // Even a normal's tail can be tilted flat, once something else holds the type in place.
  const bool is_held =
      rest_.statistic.size > 0 || std::isfinite(range.lower) || std::isfinite(range.upper);
  for (const Side side : kSides) {
    if (is_held || tail_growth(*family_, square, range, place, side) == Growth::kFaster) {
      reach_[side] = outward(side) * farthest_from_mean(summary, support);
    }
  }
}

NodeSums Spread::sums_about(double centre) const {
  NodeSums sums = rest_;
  sums.statistic = join({moments({2}, centre), rest_.statistic});
  sums.lower.insert(sums.lower.begin(), variance_.lower);
  sums.upper.insert(sums.upper.begin(), variance_.upper);
  sums.events.is_event.insert(sums.events.is_event.begin(), is_event_ ? 1 : 0);
  sums.events.is_spread = true;
  sums.events.blur.resize(rest_.events.blur.size() + 1);
  sums.events.blur << 0, rest_.events.blur;
  // Off the line, the sum of squares is known to within one observation's part of it.
  sums.steps.setZero(rest_.steps.rows() + 1, rest_.steps.cols() + 1);
  sums.steps(0, 0) = rest_.is_dense() ? 0 : variance_.upper;
  sums.steps.bottomRightCorner(rest_.steps.rows(), rest_.steps.cols()) = rest_.steps;
  const Support& support = family_->traits().support;
  const Place place{centre, std::max(std::sqrt(variance_.upper), support.is_whole ? 1.0 : 0.0)};
  sums.statistic.landmarks = {landmarks_of(place, {support.lower, support.upper})};
  sums.range = {centre + reach_.lower, centre + reach_.upper};
  return sums;
}

// Any possible variance can be had about the mean of the least spread sample that the order figures
// allow. With none, it is the model's median or, on a discrete support, its likeliest point.
double Spread::first_centre(const double* theta) const {
  if (tightest_mean_) return *tightest_mean_;
  const Support& support = family_->traits().support;
  const double median = family_->quantile(std::log(0.5), theta, Side::kLower);
  if (support.is_dense()) return median;
  std::vector<double> x = support.points;
  if (support.is_whole) x = {support.lower, median - 1, median, median + 1};
  std::vector<double> log_p(x.size());
  family_->density_at(x)(theta, log_p.data());
  return x[std::max_element(log_p.begin(), log_p.end()) - log_p.begin()];
}

Spread::Trial Spread::project(NodeProjector& projector, const double* theta, Effort effort,
                              double centre) const {
  projector.replace_sums(sums_about(centre));
  Trial trial{centre, projector.project(theta, effort, true), 0};
  if (is_solved(trial.outcome.status)) {
    const std::vector<double>& x = projector.nodes().points();
    trial.shift = projector.projector().mass().dot(
        (VectorView(x.data(), length(x)).array() - centre).matrix());
  }
  return trial;
}

// How fast the shift falls as the centre rises: one, plus twice the multiplier times the variance
// that is left to x once the sums are known. For a normal it is the ratio of the two variances.
double Spread::firmness(NodeProjector& projector, double centre, bool is_central) const {
  const Projector& solved = projector.projector();
  const double multiplier = (is_central ? solved.central_multipliers() : solved.multipliers())[0];
  // On a face, only one mean is possible.
  if (std::isinf(multiplier)) return 1;
  const MatrixView& h = projector.problem().h;
  const std::vector<double>& x = projector.nodes().points();
  Matrix values(h.rows(), h.cols() + 1);
  values << h, VectorView(x.data(), length(x)).array() - centre;
  const Vector mass = is_central ? solved.central_mass() : solved.mass();
  const Vector left = log_novelties(std::move(values), mass.cwiseSqrt(), kDependent);
  const double slope = 1 + 2 * multiplier * std::exp(2 * left[h.cols()]);
  return std::sqrt(slope * slope + kLeastFirmness / rest_.n);
}

// A step of Newton's method and then secants, within a bracket. A centre that allows no type closes
// the bracket on its side.
Spread::Trial Spread::search(NodeProjector& projector, const double* theta, Effort effort,
                             Trial best) const {
  double slope = firmness(projector, best.centre, false);
  const double sd = std::sqrt(variance_.upper);
  const double standard_error = 1 / std::sqrt(rest_.n);
  double longest = kStepGrowth * sd;
  double last = best.centre;
  Interval bracket;
  for (int step = 0; step < kMostSteps; ++step) {
    const double least =
        (best.outcome.doubtful ? kRoughPrecision : kPrecision * standard_error) * sd +
        kRounding * std::abs(best.centre);
    bracket[best.shift > 0 ? Side::kLower : Side::kUpper] = best.centre;
    const bool is_found =
        std::abs(best.shift) <= least * std::sqrt(std::clamp(slope, kPrecision, 1.0));
    if (is_found || bracket.upper - bracket.lower <= least) {
      return last == best.centre ? best : project(projector, theta, effort, best.centre);
    }
    // Under a very steep model the type is a few atoms, and a slope says little.
    const double move = slope > 0 ? std::abs(best.shift) / slope : longest;
    last = best.centre + std::copysign(std::min(std::max(move, least / 2), longest), best.shift);
    if (!bracket.holds(last)) last = middle(bracket);
    const Trial next = project(projector, theta, effort, last);
    if (next.outcome.status == Status::kUnverified) return next;
    if (next.outcome.status == Status::kInfeasible) {
      bracket[last > best.centre ? Side::kUpper : Side::kLower] = last;
      continue;
    }
    slope = (best.shift - next.shift) / (last - best.centre);
    longest = std::max({kStepGrowth * std::abs(last - best.centre), std::abs(next.shift), least});
    best = next;
  }
  return {best.centre, {Status::kUnverified}, 0};
}

Outcome Spread::operator()(NodeProjector& projector, const double* theta, Effort effort,
                           bool has_log_term) const {
  Trial best = project(projector, theta, effort, first_centre(theta));
  if (best.outcome.status == Status::kInfeasible && rest_.statistic.size > 0) {
    best = project(projector, theta, effort, centre_of_rest_);
  }
  if (!is_solved(best.outcome.status)) return best.outcome;
  // Where the model is too narrow, any centre bounds the divergence from below.
  const bool is_ruled_out = effort == Effort::kScreening && best.outcome.doubtful &&
                            projector.projector().multipliers()[0] > 0;
  if (!is_ruled_out) best = search(projector, theta, effort, best);
  if (!is_solved(best.outcome.status) || !has_log_term) return best.outcome;
  // The unknown mean is summed over by Laplace's method. For a normal this turns n into n - 1.
  Outcome outcome = projector.with_log_term(best.outcome);
  outcome.log_term -= std::log(firmness(projector, best.centre, true)) / 2;
  return outcome;
}

}  // namespace sanov
