#include "order_statistics.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "../projection/truncated_gaussian.h"

namespace sanov {
namespace {

// A sum of masses below this may have lost terms to underflow.
constexpr double kTinyMass = 1e-280;

Vector with_outer_ranks(const Vector& ranks, double n) {
  Vector all(ranks.size() + 2);
  all << 0, ranks, n + 1;
  return all;
}

Gates rank_gates(const Vector& ranks, const Indices& from, const Indices& to, Index cells) {
  const double total = ranks[ranks.size() - 1];
  Gates gates{Vector::Zero(cells + 1), Vector::Constant(cells + 1, total)};
  for (Index j = 0; j < length(from); ++j) {
    gates.upper[from[j]] = std::min(gates.upper[from[j]], ranks[j + 1]);
    gates.lower[to[j]] = std::max(gates.lower[to[j]], ranks[j + 1]);
  }
  gates.lower[cells] = total;
  return gates;
}

}  // namespace

TautString::TautString(Gates gates)
    : gates_(std::move(gates)),
      mass_(gates_.lower.size() - 1),
      heights_(gates_.lower),
      log_slopes_(mass_.size()) {}

double TautString::pull(const Vector& log_mass) {
  for (Index i = 0; i < mass_.size(); ++i)
    mass_[i] = log_mass[i] == -kInfinity ? 0 : std::exp(log_mass[i]);
  return pull_between(log_mass, 0, mass_.size());
}

// The string touches the gate that a straight line would miss by most.
double TautString::pull_between(const Vector& log_mass, Index first, Index last) {
  const Index size = last - first;
  const double count = heights_[last] - heights_[first];
  double total = mass_.segment(first, size).sum();
  const bool rescaled = total < kTinyMass;
  const double shift = rescaled ? log_mass.segment(first, size).maxCoeff() : 0;
  if (shift == -kInfinity && count > 0) return kInfinity;
  const auto mass = [&](Index i) {
    if (shift == -kInfinity) return 1.0;
    return rescaled ? std::exp(log_mass[i] - shift) : mass_[i];
  };
  if (rescaled) {
    total = 0;
    for (Index i = first; i < last; ++i) total += mass(i);
  }

  Index bend = -1;
  double worst = 0;
  double before = 0;
  for (Index edge = first + 1; edge < last; ++edge) {
    before += mass(edge - 1);
    const double straight = std::min(heights_[first] + count * (before / total), heights_[last]);
    heights_[edge] = std::min(std::max(straight, gates_.lower[edge]), gates_.upper[edge]);
    if (std::abs(heights_[edge] - straight) > worst) {
      worst = std::abs(heights_[edge] - straight);
      bend = edge;
    }
  }
  if (bend >= 0) return pull_between(log_mass, first, bend) + pull_between(log_mass, bend, last);
  const double log_slope = count > 0 ? std::log(count / total) - shift : -kInfinity;
  log_slopes_.segment(first, size).setConstant(log_slope);
  return count > 0 ? count * log_slope : 0;
}

OrderProbability::OrderProbability(double n, const Vector& ranks, Indices from, Indices to,
                                   Index cells)
    : ranks_(with_outer_ranks(ranks, n)),
      from_(std::move(from)),
      to_(std::move(to)),
      string_(rank_gates(ranks_, from_, to_, cells)),
      log_gaps_(ranks.size() + 1) {}

// The expansion is about the points at which the string reaches each rank.
double OrderProbability::log_probability(const Vector& log_mass) {
  if (string_.pull(log_mass) == kInfinity) return -kInfinity;
  double log_density = 0;
  Index cell = 0;
  for (Index j = 0; j < log_gaps_.size(); ++j) {
    const double count = ranks_[j + 1] - ranks_[j];
    while (string_.heights()[cell + 1] < ranks_[j] + count / 2) ++cell;
    log_gaps_[j] = std::log(count) - string_.log_slopes()[cell];
    log_density += (count - 1) * log_gaps_[j];
  }
  return log_density + log_integrals(log_mass);
}

// Integrates over one point after another, passing its mean and variance to the next. Lengths are
// in units of the shorter gap beside the point, since the gaps themselves may underflow.
double OrderProbability::log_integrals(const Vector& log_mass) const {
  const Vector& heights = string_.heights();
  double sum = 0;
  TruncatedGaussian before{};  // Of the point before, in units of the gap between them.
  for (Index j = 0; j < length(from_); ++j) {
    const auto cells = log_mass.segment(from_[j], to_[j] - from_[j]);
    double log_width = cells.maxCoeff();
    if (log_width == -kInfinity) return -kInfinity;
    if (cells.size() > 1) log_width += std::log((cells.array() - log_width).exp().sum());
    const double log_unit = std::min(log_gaps_[j], log_gaps_[j + 1]);
    if (log_width - log_unit < -60) {
      sum += log_width;
      before = {};
      continue;
    }

    const double left = std::exp(log_unit - log_gaps_[j]);
    const double right = std::exp(log_unit - log_gaps_[j + 1]);
    const double below = ranks_[j + 1] - ranks_[j] - 1;
    const double above = ranks_[j + 2] - ranks_[j + 1] - 1;
    const double slope = below * left * (1 + before.mean) - above * right;
    const double precision =
        std::max(1 - below * before.variance, 0.0) * below * left * left + above * right * right;

    const double full = std::exp(std::min(log_width - log_unit, 300.0));
    const double inside = heights[to_[j]] - heights[from_[j]];
    const double share = inside > 0 ? (ranks_[j + 1] - heights[from_[j]]) / inside : 0.5;
    const double low = -std::min(share * full, 1 / left);
    const double high = std::min((1 - share) * full, 1 / right);
    const TruncatedGaussian point = truncated_gaussian(slope, precision, low, high);
    sum += log_unit + point.log_integral;
    before = {0, point.mean * right, point.variance * right * right};
  }
  return sum;
}

}  // namespace sanov
