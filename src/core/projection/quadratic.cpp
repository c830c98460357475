#include "quadratic.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "../kernel/kernel.h"

namespace sanov::chain {
namespace {

using Doubles = std::vector<double>;

// No constraint is held as if its slack were less, or it would round the hessian away.
constexpr double kLeastSlack = 1e-7;

constexpr double kLeastPivot = 1e-14;

// Weight is traded for slack at this rate, when one of them would be negative.
constexpr double kExchange = 0.1;

// Full steps can cycle between sets of active constraints, so later ones are halved.
constexpr int kFullSteps = 10;
constexpr int kSteps = 30;
constexpr double kWeightTolerance = 1e-3;

double stiffness(double weight) { return weight / (kBarrier / weight + kLeastSlack); }

// The weight w whose slack kBarrier / w gives it the same w - kExchange * slack.
double centred(double excess) {
  const double root = std::sqrt(excess * excess + 4 * kExchange * kBarrier);
  return excess > 0 ? (excess + root) / 2 : 2 * kExchange * kBarrier / (root - excess);
}

std::ptrdiff_t as_count(std::size_t size) { return static_cast<std::ptrdiff_t>(size); }

}  // namespace

Quadratic::Quadratic(std::size_t variables, std::size_t constraints)
    : gradient(variables),
      residuals(constraints),
      stride_(padded(as_count(constraints))),
      hessian_(variables * variables),
      jacobian_(stride_ * variables) {}

void Quadratic::add_outer_products(Doubles weights, std::size_t columns) {
  weights.resize(stride_);
  Doubles sums(columns * columns);
  kernel().gram({jacobian_.data(), as_count(stride_), as_count(columns)}, weights.data(),
                sums.data());
  for (std::size_t j = 0; j < columns; ++j) {
    for (std::size_t i = j; i < columns; ++i) hessian(i, j) += sums[i + j * columns];
  }
}

double Quadratic::curvature(const Doubles& x) const {
  double sum = 0;
  for (std::size_t j = 0; j < x.size(); ++j) {
    const double* column = &hessian_[j * x.size()];
    sum += x[j] *
           (2 * std::inner_product(column + j, column + x.size(), &x[j], 0.0) - column[j] * x[j]);
  }
  return sum;
}

Doubles Quadratic::changes(const Doubles& x) const {
  Doubles sums(stride_);
  kernel().multiply({jacobian_.data(), as_count(stride_), as_count(x.size())}, x.data(), 1,
                    sums.data());
  sums.resize(residuals.size());
  return sums;
}

Doubles Quadratic::factor(const Doubles& weights) const {
  const std::size_t size = variables();
  Doubles held(stride_);
  std::transform(weights.begin(), weights.end(), held.begin(), stiffness);
  Doubles root(size * size);
  kernel().gram({jacobian_.data(), as_count(stride_), as_count(size)}, held.data(), root.data());
  // Built by rows, so that each entry is one inner product of neighbouring numbers.
  for (std::size_t i = 0; i < size; ++i) {
    double* row = &root[i * size];
    for (std::size_t j = 0; j <= i; ++j) {
      const double* other = &root[j * size];
      const double entry = row[j] + hessian_[i + j * size];
      double even = 0;
      double odd = j % 2 == 1 ? row[j - 1] * other[j - 1] : 0;
      for (std::size_t k = 0; k + 1 < j; k += 2) {
        even += row[k] * other[k];
        odd += row[k + 1] * other[k + 1];
      }
      const double left = entry - even - odd;
      row[j] = j < i ? left / other[j] : std::sqrt(std::max(left, kLeastPivot * std::abs(entry)));
    }
  }
  return root;
}

void back_substitute(const Doubles& factor, std::size_t size, Doubles& x) {
  for (std::size_t i = x.size(); i-- > 0;) {
    x[i] /= factor[i * size + i];
    for (std::size_t k = 0; k < i; ++k) x[k] -= factor[i * size + k] * x[i];
  }
}

// Newton's method on the conditions for a minimum, in the smoothed form of Chen, Harker, Kanzow and
// Smale, which lets any number of constraints come and go in one step.
Doubles Quadratic::solve(Doubles& weights, bool& is_solved) const {
  const std::size_t size = variables();
  Doubles x(size);
  Doubles pull(weights.size());
  is_solved = false;
  for (int step = 0; step < kSteps && !is_solved; ++step) {
    const Doubles root = factor(weights);
    for (std::size_t i = 0; i < pull.size(); ++i) {
      pull[i] = weights[i] + stiffness(weights[i]) * (residuals[i] + kBarrier / weights[i]);
    }
    for (std::size_t j = 0; j < size; ++j) {
      const double force =
          -gradient[j] - std::inner_product(pull.begin(), pull.end(), &jacobian_[j * stride_], 0.0);
      x[j] = (force - std::inner_product(x.data(), x.data() + j, &root[j * size], 0.0)) /
             root[j * size + j];
    }
    back_substitute(root, size, x);
    const Doubles change = changes(x);
    double miss = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const double linear = pull[i] + stiffness(weights[i]) * change[i];
      const double excess = linear + kExchange * (residuals[i] + change[i]);
      const double before = weights[i] - kExchange * kBarrier / weights[i];
      miss += std::abs(centred(excess) - linear);
      weights[i] = centred(step < kFullSteps ? excess : (excess + before) / 2);
    }
    is_solved = miss < kWeightTolerance;
  }
  return x;
}

}  // namespace sanov::chain
