#include "gauss.h"

#include <algorithm>
#include <boost/math/special_functions/legendre.hpp>
#include <cmath>
#include <limits>

namespace sanov {
namespace {

// A panel is smooth if each pair of coefficients is at most this share of the pair before.
constexpr double kSmoothDecay = 0.4;

using Square = std::array<std::array<double, kPanelSize>, kPanelSize>;

// The polynomials that are orthonormal on `count` even points of [0, 1]: Gram's, or for infinitely
// many Legendre's. There is a row for each node.
Square orthonormal_polynomials(const std::array<double, kPanelSize>& nodes, double count) {
  Square values{};
  for (std::size_t i = 0; i < kPanelSize; ++i) {
    values[i][0] = 1;
    double last_link = 0;
    for (std::size_t k = 1; k < kPanelSize; ++k) {
      const auto square = static_cast<double>(k * k);
      const double link = std::sqrt(square * (1 - square / (count * count)) / (4 * square - 1));
      const double before = k > 1 ? values[i][k - 2] : 0;
      values[i][k] = ((2 * nodes[i] - 1) * values[i][k - 1] - last_link * before) / link;
      last_link = link;
    }
  }
  return values;
}

// Gauss-Jordan elimination. Polynomials of rising degree at distinct nodes have no zero pivot.
Square invert(Square matrix) {
  for (std::size_t k = 0; k < kPanelSize; ++k) {
    const double pivot = 1 / matrix[k][k];
    matrix[k][k] = 1;
    for (double& entry : matrix[k]) entry *= pivot;
    for (std::size_t i = 0; i < kPanelSize; ++i) {
      if (i == k) continue;
      const double factor = matrix[i][k];
      matrix[i][k] = 0;
      for (std::size_t j = 0; j < kPanelSize; ++j) matrix[i][j] -= factor * matrix[k][j];
    }
  }
  return matrix;
}

// Neighbouring nodes would make early pivots tiny, so the rows are taken from all over the panel.
std::size_t spread_order(std::size_t position) { return position * 5 % kPanelSize; }

}  // namespace

GaussRule gauss_legendre(int size) {
  const std::vector<double> zeros = boost::math::legendre_p_zeros<double>(size);
  GaussRule rule{std::vector<double>(size), std::vector<double>(size)};
  for (std::size_t i = 0; i < zeros.size(); ++i) {
    const double slope = boost::math::legendre_p_prime(size, zeros[i]);
    const std::size_t above = size / 2 + i;
    const std::size_t below = size - 1 - above;
    rule.nodes[above] = (1 + zeros[i]) / 2;
    rule.nodes[below] = (1 - zeros[i]) / 2;
    rule.weights[above] = rule.weights[below] = 1 / ((1 - zeros[i] * zeros[i]) * slope * slope);
  }
  return rule;
}

PanelRule::PanelRule(const Row& nodes, double count)
    : nodes_(nodes), displacement_(kPanelSize / count) {
  Row shuffled{};
  for (std::size_t i = 0; i < kPanelSize; ++i) shuffled[i] = nodes[spread_order(i)];
  const Square coefficients = invert(orthonormal_polynomials(shuffled, count));
  for (std::size_t i = 0; i < kPanelSize; ++i) {
    weights_[spread_order(i)] = coefficients[0][i];
    barycentric_[spread_order(i)] = coefficients[kPanelSize - 1][i];
    for (std::size_t k = 0; k < null_.size(); ++k) {
      null_[k][spread_order(i)] = coefficients[kPanelSize - 1 - k][i] / coefficients[0][i];
    }
  }
}

const PanelRule& PanelRule::gauss() {
  static const PanelRule rule = [] {
    const GaussRule exact = gauss_legendre(kPanelSize);
    Row nodes{};
    std::copy(exact.nodes.begin(), exact.nodes.end(), nodes.begin());
    PanelRule made(nodes, std::numeric_limits<double>::infinity());
    std::copy(exact.weights.begin(), exact.weights.end(), made.weights_.begin());
    return made;
  }();
  return rule;
}

PanelRule PanelRule::on_counts(double count) {
  Row nodes = gauss().nodes_;
  for (double& node : nodes) node = (std::floor(node * count) + 0.5) / count;
  return {nodes, count};
}

// Gauss's error is about the coefficient of twice its size. That is extrapolated from the slower of
// the two rates at which the last coefficients fall, and stops short of that degree to be safe.
PanelRule::Error PanelRule::error(const double* mass, double noise) const {
  std::array<double, kPairs> pairs{};
  double total = 0;
  for (std::size_t i = 0; i < kPanelSize; ++i) total += mass[i];
  if (total == 0) return {0, true};
  for (std::size_t k = 0; k < null_.size(); ++k) {
    double coefficient = 0;
    for (std::size_t i = 0; i < kPanelSize; ++i) coefficient += null_[k][i] * mass[i];
    pairs[k / 2] += std::abs(coefficient);
  }
  if (pairs[0] <= noise * total) return {0, true, pairs[0]};
  const double decay = std::min({std::max(pairs[0] / pairs[1], pairs[1] / pairs[2]), 1.0});
  const double squared = decay * decay;
  return {pairs[0] * (squared * squared * decay + displacement_ * decay), decay < kSmoothDecay,
          pairs[0]};
}

double PanelRule::interpolate(const double* mass, double share) const {
  double above = 0;
  double below = 0;
  for (std::size_t i = 0; i < kPanelSize; ++i) {
    if (share == nodes_[i]) return mass[i] / weights_[i];
    const double factor = barycentric_[i] / (share - nodes_[i]);
    above += factor * mass[i] / weights_[i];
    below += factor;
  }
  return above / below;
}

}  // namespace sanov
