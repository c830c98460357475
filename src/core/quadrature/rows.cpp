#include "rows.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "../family/special.h"
#include "../kernel/kernel.h"
#include "gauss.h"

namespace sanov::chain {
namespace {

// The nodes are about even within this many scales of the centre, and geometric beyond.
constexpr double kEvenScales = 2;

// The first panels end here, on either side. The first two hold all but 1e-11 of a normal.
constexpr std::array<double, 10> kMarks{1.05, 1.95, 3.2, 5.5, 9, 14, 22, 35, 60, 100};

// A row leaves out tails of this log probability.
constexpr double kLogNeglected = -23;

// A mark gives way to a required break that is within this share of its own distance.
constexpr double kNearMark = 0.15;

// A panel whose error is this many times its due is quartered, not halved.
constexpr double kFarRow = 64;

// A panel's nodes must differ by well over their rounding error.
constexpr double kLeastWidth = 1e-13;

constexpr std::size_t kNullRules = 4;

struct Weights {
  GaussRule gauss = gauss_legendre(kRowPanelSize);
  // The highest Legendre polynomials at the nodes, in rising order.
  std::array<std::array<double, kRowPanelSize>, kNullRules> null{};
  // From the masses at the nodes to the density at the panel's start. Reversed, at its end.
  std::array<double, kRowPanelSize> start{};

  Weights() {
    for (std::size_t i = 0; i < kRowPanelSize; ++i) {
      start[i] = 1 / gauss.weights[i];
      for (std::size_t j = 0; j < kRowPanelSize; ++j) {
        if (j != i) start[i] *= gauss.nodes[j] / (gauss.nodes[j] - gauss.nodes[i]);
      }
      const double x = 2 * gauss.nodes[i] - 1;
      double before = 0;
      double value = 1;
      for (std::size_t k = 1; k < kRowPanelSize; ++k) {
        const auto degree = static_cast<double>(k);
        before =
            std::exchange(value, ((2 * degree - 1) * x * value - (degree - 1) * before) / degree);
        if (k + kNullRules < kRowPanelSize) continue;
        null[k + kNullRules - kRowPanelSize][i] = value * std::sqrt(2 * degree + 1);
      }
    }
  }
};

const Weights& weights() {
  static const Weights made;
  return made;
}

}  // namespace

// The last coefficients are carried on at the rate at which they fall, though not as far as the
// rule's degree.
double panel_error(const double* masses) {
  const Weights& rule = weights();
  std::array<double, 2> pairs{};
  for (std::size_t k = 0; k < kNullRules; ++k) {
    pairs[k / 2] +=
        std::abs(std::inner_product(masses, masses + kRowPanelSize, rule.null[k].begin(), 0.0));
  }
  const double decay = pairs[1] < pairs[0] ? pairs[1] / pairs[0] : 1;
  return pairs[1] * decay * decay * decay / 2;
}

std::vector<int> pieces_for(const Doubles& errors, double tolerance) {
  double left = std::accumulate(errors.begin(), errors.end(), 0.0);
  if (left <= tolerance) return {};
  std::vector<std::size_t> order(errors.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return errors[a] > errors[b]; });
  std::vector<int> pieces(errors.size(), 1);
  for (const std::size_t p : order) {
    if (left <= tolerance / 2) break;
    left -= errors[p];
    pieces[p] = errors[p] > kFarRow * tolerance ? 4 : 2;
  }
  return pieces;
}

Rows::Rows(const Transition& transition, const double* theta, Doubles from,
           std::vector<Spread> spreads, const Breaks& breaks)
    : transition_(&transition),
      theta_(theta),
      from_(std::move(from)),
      spreads_(std::move(spreads)) {
  const std::size_t middle = from_.size() / 2;
  const Reach reach = transition.reach(from_[middle], spreads_[middle], theta, kLogNeglected);
  Doubles places;
  for (std::size_t row = 0; row < from_.size(); ++row) {
    places.clear();
    breaks(from_[row], places);
    lay_row(row, reach, places);
  }
  to_.resize(panels_.size() * kRowPanelSize);
  log_masses_.resize(to_.size());
  evaluate_new();
}

double Rows::position(std::size_t row, double to) const {
  return std::asinh((to - spreads_[row].centre) / (kEvenScales * spreads_[row].scale));
}

void Rows::lay_row(std::size_t row, Reach reach, const Doubles& places) {
  const Support& support = transition_->support();
  const double lowest = position(row, support.lower);
  const double highest = position(row, support.upper);
  Doubles breaks{0};
  for (const double place : places) breaks.push_back(position(row, place));
  const auto required = static_cast<std::ptrdiff_t>(breaks.size());
  const auto [least, most] = std::minmax_element(breaks.begin(), breaks.end());
  for (const auto& [sign, own, far] : {std::array<double, 3>{-1, reach.below, -*least},
                                       std::array<double, 3>{1, reach.above, *most}}) {
    const double enough = std::asinh(own / kEvenScales);
    for (const double mark : kMarks) {
      if (mark >= far && far >= enough) break;
      const auto is_near = [&, place = sign * mark](double other) {
        return std::abs(other - place) < kNearMark * mark;
      };
      const bool is_last = mark >= std::max(enough, far);
      if (is_last || std::none_of(breaks.begin(), breaks.begin() + required, is_near)) {
        breaks.push_back(sign * mark);
      }
      if (is_last) break;
    }
  }
  for (double& place : breaks) place = std::clamp(place, lowest, highest);
  std::sort(breaks.begin(), breaks.end());
  for (std::size_t i = 1; i < breaks.size(); ++i) {
    if (breaks[i] - breaks[i - 1] > kLeastWidth)
      panels_.push_back({row, breaks[i - 1], breaks[i], true});
  }
}

void Rows::evaluate_new() {
  const GaussRule& gauss = weights().gauss;
  const Support& support = transition_->support();
  const double lowest = std::nextafter(support.lower, kEndless);
  const double highest = std::nextafter(support.upper, -kEndless);
  Steps steps;
  Doubles log_widths;
  for (const Panel& panel : panels_) {
    if (!panel.is_new) continue;
    const Spread& spread = spreads_[panel.row];
    const double width = panel.end - panel.start;
    const double unit = kEvenScales * spread.scale / 2;
    for (std::size_t i = 0; i < kRowPanelSize; ++i) {
      const double growth = std::exp(panel.start + width * gauss.nodes[i]);
      const double to = spread.centre + unit * (growth - 1 / growth);
      steps.add(from_[panel.row], std::clamp(to, lowest, highest));
      log_widths.push_back(std::log(unit * (growth + 1 / growth) * width * gauss.weights[i]));
    }
  }
  const Doubles log_kernel = transition_->log_kernel(steps, theta_);
  for (std::size_t p = 0, done = 0; p < panels_.size(); ++p) {
    for (std::size_t i = 0; panels_[p].is_new && i < kRowPanelSize; ++i, ++done) {
      to_[p * kRowPanelSize + i] = steps.to[done];
      log_masses_[p * kRowPanelSize + i] = log_kernel[done] + log_widths[done];
    }
  }
  normalise();
}

void Rows::normalise() {
  log_totals_.assign(from_.size(), -kEndless);
  log_shares_ = shares_ = log_masses_;
  for (std::size_t first = 0, last = 0; first < panels_.size(); first = last) {
    const std::size_t row = panels_[first].row;
    while (last < panels_.size() && panels_[last].row == row) ++last;
    const auto size = static_cast<std::ptrdiff_t>((last - first) * kRowPanelSize);
    double* shares = &shares_[first * kRowPanelSize];
    double* log_shares = &log_shares_[first * kRowPanelSize];
    const double largest = kernel().range(shares, size).most;
    if (largest == -kEndless) {
      std::fill_n(shares, size, 0);
      continue;
    }
    const double sum = kernel().exp(shares, size, largest);
    log_totals_[row] = largest + std::log(sum);
    for (std::ptrdiff_t i = 0; i < size; ++i) {
      shares[i] /= sum;
      log_shares[i] -= log_totals_[row];
    }
  }
}

// A corner or a jump can hide between a panel's end and its last node, and then shows only as a
// disagreement between neighbours.
Doubles Rows::total_errors() const {
  const Weights& rule = weights();
  Doubles errors(panels_.size());
  for (std::size_t p = 0; p < panels_.size(); ++p) {
    const double* shares = &shares_[p * kRowPanelSize];
    errors[p] += panel_error(shares);
    if (p == 0 || panels_[p - 1].row != panels_[p].row) continue;
    const double before = panels_[p - 1].end - panels_[p - 1].start;
    const double after = panels_[p].end - panels_[p].start;
    const double left =
        std::inner_product(shares - kRowPanelSize, shares, rule.start.rbegin(), 0.0);
    const double right =
        std::inner_product(shares, shares + kRowPanelSize, rule.start.begin(), 0.0);
    const double mismatch = std::abs(left / before - right / after);
    // A corner's triangle, in a density that changes by its own size over a unit of this scale.
    const double reach = std::min(mismatch / (std::abs(right / after) + mismatch + kLeastWidth),
                                  rule.gauss.nodes[0] * std::max(before, after));
    errors[before > after ? p - 1 : p] += mismatch * reach / 2;
  }
  return errors;
}

bool Rows::split(std::vector<int>& pieces) {
  std::vector<Panel> panels;
  Doubles to;
  Doubles log_masses;
  for (std::size_t p = 0; p < panels_.size(); ++p) {
    const Panel& panel = panels_[p];
    const double width = panel.end - panel.start;
    const double first = to_[p * kRowPanelSize];
    const double span = to_[(p + 1) * kRowPanelSize - 1] - first;
    if (width < kLeastWidth || span < kLeastWidth * std::abs(first)) pieces[p] = 1;
    for (int k = 0; k < pieces[p]; ++k) {
      panels.push_back({panel.row, panel.start + width * k / pieces[p],
                        panel.start + width * (k + 1) / pieces[p], pieces[p] > 1});
      const auto offset = static_cast<std::ptrdiff_t>(p * kRowPanelSize);
      to.insert(to.end(), to_.begin() + offset, to_.begin() + offset + kRowPanelSize);
      log_masses.insert(log_masses.end(), log_masses_.begin() + offset,
                        log_masses_.begin() + offset + kRowPanelSize);
    }
  }
  if (panels.size() == panels_.size()) return false;
  panels_ = std::move(panels);
  to_ = std::move(to);
  log_masses_ = std::move(log_masses);
  evaluate_new();
  return true;
}

}  // namespace sanov::chain
