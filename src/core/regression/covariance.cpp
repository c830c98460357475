#include "covariance.h"

#include <cmath>
#include <numeric>

namespace sanov::regression {
namespace {

constexpr double kSpreadFreedom = 3;
constexpr double kCorrelationShape = 2;

}  // namespace

Index count_coordinates(const Indices& blocks) {
  Index count = 0;
  for (const Index size : blocks) count += size * (size + 1) / 2;
  return count;
}

Covariance::Covariance(const Indices& blocks, const Vector& coordinates) {
  Index next = std::accumulate(blocks.begin(), blocks.end(), Index{0});
  root.setZero(next, next);
  Index first = 0;
  for (const Index size : blocks) {
    for (Index i = first; i < first + size; ++i) {
      double rest = std::exp(coordinates[i]);
      log_prior +=
          coordinates[i] - (kSpreadFreedom + 1) / 2 * std::log1p(rest * rest / kSpreadFreedom);
      for (Index j = first; j < i; ++j) {
        const double z = coordinates[next++];
        root(i, j) = rest * std::tanh(z);
        rest /= std::cosh(z);
        const auto later = static_cast<double>(first + size - 2 - j);
        log_prior -= (2 * kCorrelationShape + later) * std::log(std::cosh(z));
      }
      root(i, i) = rest;
    }
    first += size;
  }
}

Vector Covariance::report(const Indices& blocks) const {
  Vector result(count_coordinates(blocks));
  Index next = root.rows();
  Index first = 0;
  for (const Index size : blocks) {
    for (Index i = first; i < first + size; ++i) {
      result[i] = root.row(i).norm();
      for (Index j = first; j < i; ++j) {
        result[next++] = root.row(i).dot(root.row(j)) / (result[i] * result[j]);
      }
    }
    first += size;
  }
  return result;
}

}  // namespace sanov::regression
