#include "order_gates.h"

#include <algorithm>
#include <cmath>

#include "../family/special.h"
#include "../kernel/kernel.h"

namespace sanov {
namespace {

// A figure is widened each way to this share of a standard error, or of its distance from an end of
// the support, since near an end that distance is what is informative.
constexpr double kWidening = 0.02;

// However near an end it is, it keeps this share of the usual widening.
constexpr double kLeastWidening = 1e-6;

// A panel must have room for its nodes: this share of the size of the figures.
constexpr double kResolvable = 1e-12;

// For figures that show no spread at all.
constexpr double kWideningWithoutSpread = 1e-9;

// A quantile between two observations is taken for one of a fractional rank. In a smaller sample
// than this, that misjudges how near to it the mean must lie.
constexpr double kFewestToInterpolate = 20;

// The least of the spreads that the figures show, or infinity.
double least_spread(const Summary& summary, const Interval& hull) {
  const double quartiles = middle(summary.quantile(0.75)) - middle(summary.quantile(0.25));
  double least = kInfinity;
  for (const double spread :
       {summary.sd ? middle(*summary.sd) : 0, hull.upper - hull.lower, quartiles}) {
    if (spread > 0) least = std::min(least, spread);
  }
  return least;
}

Summary widen(Summary summary, const Support& support) {
  if (!support.is_dense()) return summary;
  Interval hull{middle(summary.order.front().value), middle(summary.order.back().value)};
  if (summary.mean) {
    hull = {std::min(hull.lower, middle(*summary.mean)),
            std::max(hull.upper, middle(*summary.mean))};
  }
  const double spread = least_spread(summary, hull);
  const double usual =
      spread < kInfinity ? kWidening * spread / std::sqrt(summary.n) : kWideningWithoutSpread;
  const double least = kResolvable * std::max(-hull.lower, hull.upper);
  for (OrderFigure& figure : summary.order) {
    const double x = middle(figure.value);
    const double room = std::min(x - support.lower, support.upper - x);
    const double half = std::max(
        least, room > 0 ? std::clamp(kWidening * room, kLeastWidening * usual, usual) : usual);
    figure.value = {std::min(figure.value.lower, x - half), std::max(figure.value.upper, x + half)};
  }
  return summary;
}

double width_within(const Interval& value, const Support& support) {
  return std::min(value.upper, support.upper) - std::max(value.lower, support.lower);
}

// A figure fixes the count before each of its edges to within the observations between them, of
// which a normal would put about so many there.
double count_blur(const OrderCells& cells, Index edge, Place place) {
  double count = cells.n;
  for (const PlacedFigure& figure : cells.figures) {
    if (edge < figure.from || edge > figure.to) continue;
    const auto below = [&](Index at) {
      return std::exp(normal_log_lower((cells.edges[at] - place.centre) / place.scale));
    };
    count = std::min(count, cells.n * (below(figure.to) - below(figure.from)));
  }
  return std::sqrt((1 + count * count) / 6);
}

Sums gate_sums(const OrderCells& cells, const Support& support, Place place, Vector& blur) {
  const Gates gates = cells.gates();
  const std::vector<double>& edges = cells.edges;
  const double n = cells.n;
  Sums sums;
  sums.n = n;
  for (Index edge = 0; edge <= cells.size(); ++edge) {
    if (gates.upper[edge] == 0) sums.range.lower = edges[edge];
    if (gates.lower[edge] == 1) sums.range.upper = std::min(sums.range.upper, edges[edge]);
  }
  std::vector<double> from;
  std::vector<double> to;
  std::vector<double> blurs;
  for (Index edge = 1; edge < cells.size(); ++edge) {
    const double cut = edges[edge];
    // The two edges of a cell of no width make one gate.
    const Index last = edges[edge + 1] == cut ? edge + 1 : edge;
    const double least = std::round(n * std::max(gates.lower[edge], gates.lower[last]));
    const double most = std::round(n * std::min(gates.upper[edge], gates.upper[last]));
    edge = last;
    if (!sums.range.holds(cut) || (least == 0 && most == n)) continue;
    // The smaller side is bounded, which keeps a share of 1 / n precise.
    const bool is_high = (most < n ? most : least) > n / 2;
    const Interval count = is_high ? Interval{n - most, n - least} : Interval{least, most};
    blurs.push_back(count_blur(cells, edge, place));
    from.push_back(is_high ? cut : -kInfinity);
    to.push_back(is_high ? kInfinity : cut);
    sums.lower.push_back(count.lower > 0 ? count.lower / n : -kInfinity);
    sums.upper.push_back(count.upper < n ? count.upper / n : kInfinity);
  }
  blur = VectorView(blurs.data(), length(blurs));
  sums.statistic = shares(from, to);
  // Every cell needs nodes of its own, whether or not it has a gate.
  sums.statistic.breaks.assign(edges.begin() + 1, edges.end() - 1);
  const Interval ends{support.lower, support.upper};
  sums.has_known_extremes = true;
  for (const Side side : kSides) {
    double& end = sums.range[side];
    if (std::isinf(end) && std::isinf(ends[side])) sums.has_known_extremes = false;
    if (std::isfinite(end) && !cells.is_dense) end = next_point(end, opposite(side), support);
  }
  return sums;
}

}  // namespace

OrderGates::OrderGates(const Summary& summary, const Support& support)
    : widened(widen(summary, support)), cells(widened, support), reported(summary, support) {
  sums = gate_sums(cells, support, rough_place(summary), blur);
  for (std::size_t i = 0; i < summary.order.size() && cells.is_dense; ++i) {
    if (cells.figures[i].ranks.repeats) continue;
    const double width = width_within(summary.order[i].value, support);
    log_widening +=
        std::log((width > 0 ? width : 1) / width_within(widened.order[i].value, support));
  }
}

OrderCorrection::OrderCorrection(const OrderGates& gates, const Family& family, bool has_log_term)
    : gates_(gates),
      family_(family),
      divergence_(gates.cells.gates()),
      reported_divergence_(gates.reported.loose_gates()) {
  if (has_log_term) likelihood_.emplace(gates.cells, family);
}

Outcome OrderCorrection::under_model(const OrderCells& cells, OrderDivergence& divergence,
                                     const double* theta) {
  log_mass_.resize(cells.size());
  family_.log_masses(cells.edges.data(), log_mass_.size(), theta, log_mass_.data());
  return divergence(log_mass_);
}

// On a face some multipliers are infinite. Any finite tilt serves, so those are left out of it.
void OrderCorrection::find_tilted_masses(NodeProjector& projector) {
  const Problem& problem = projector.problem();
  const Vector multipliers = projector.projector().central_multipliers();
  tilted_ = projector.log_masses();
  for (Index j = 0; j < problem.h.cols() - length(gates_.sums.lower); ++j) {
    if (std::isfinite(multipliers[j])) tilted_ += multipliers[j] * problem.h.col(j);
  }
  for (Index i = 0; i < tilted_.size(); ++i) {
    if (problem.allowed[i] == 0) tilted_[i] = -kInfinity;
  }
  const std::vector<double>& x = projector.nodes().points();
  log_mass_.resize(gates_.cells.size());
  for (Index cell = 0, first = 0; cell < log_mass_.size(); ++cell) {
    const Index last =
        std::upper_bound(x.begin(), x.end(), gates_.cells.edges[cell + 1]) - x.begin();
    log_mass_[cell] = kernel().log_sum_exp(tilted_.data() + first, last - first);
    first = last;
  }
  log_mass_.array() -= kernel().log_sum_exp(log_mass_.data(), log_mass_.size());
}

Outcome OrderCorrection::operator()(Outcome outcome, NodeProjector& projector,
                                    const double* theta) {
  const double whole = outcome.divergence;
  if (gates_.cells.is_dense) {
    // An observation in a widened cell costs more the narrower the cell, and that is no misfit.
    const Outcome alone = under_model(gates_.reported, reported_divergence_, theta);
    if (!is_solved(alone.status)) return alone;
    const Outcome widened = under_model(gates_.cells, divergence_, theta);
    if (!is_solved(widened.status)) return widened;
    outcome.divergence = alone.divergence + std::max(whole - widened.divergence, 0.0);
  }
  if (!likelihood_) return outcome;
  find_tilted_masses(projector);
  // The minimising type passes through the gates, so a tilt of the same cells must be able to.
  const Outcome tilted = divergence_(log_mass_);
  if (!is_solved(tilted.status)) return {Status::kUnverified};
  outcome.log_term +=
      gates_.cells.n * (outcome.divergence - whole + tilted.divergence) + gates_.log_widening;
  const Vector& ranks = gates_.cells.ranks.front();
  const bool is_interpolated = (ranks.array() != ranks.array().round()).any();
  outcome.is_rough = outcome.is_rough || (is_interpolated && gates_.cells.n < kFewestToInterpolate);
  likelihood_->add_to(outcome, log_mass_, theta);
  return outcome;
}

}  // namespace sanov
