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

// Full steps can cycle between sets of active constraints, so only a few are tried.
constexpr int kFullSteps = 7;

// The interior-point method's steps, how far each goes towards the boundary, and how fast it lowers
// the barrier.
constexpr int kInteriorSteps = 80;
constexpr double kToBoundary = 0.99;
constexpr double kCentring = 0.1;

constexpr double kWeightTolerance = 1e-3;

double stiffness(double weight, double slack) { return weight / (slack + kLeastSlack); }

Doubles central_slacks(const Doubles& weights) {
  Doubles slacks = weights;
  for (double& slack : slacks) slack = kBarrier / slack;
  return slacks;
}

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
  return factor(weights, central_slacks(weights));
}

Doubles Quadratic::factor(const Doubles& weights, const Doubles& slacks) const {
  const std::size_t size = variables();
  Doubles held(stride_);
  std::transform(weights.begin(), weights.end(), slacks.begin(), held.begin(), stiffness);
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

Quadratic::Point Quadratic::newton(const Doubles& weights, const Doubles& slacks,
                                   double barrier) const {
  const std::size_t size = variables();
  const Doubles root = factor(weights, slacks);
  Point next{Doubles(size), weights, {}};
  Doubles& x = next.x;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    next.weights[i] += stiffness(weights[i], slacks[i]) * (residuals[i] + barrier / weights[i]);
  }
  for (std::size_t j = 0; j < size; ++j) {
    const double pull = std::inner_product(next.weights.begin(), next.weights.end(),
                                           &jacobian_[j * stride_], gradient[j]);
    x[j] = -std::inner_product(x.data(), x.data() + j, &root[j * size], pull) / root[j * size + j];
  }
  back_substitute(root, size, x);
  next.slacks = changes(x);
  for (std::size_t i = 0; i < weights.size(); ++i) {
    next.weights[i] += stiffness(weights[i], slacks[i]) * next.slacks[i];
    next.slacks[i] = -residuals[i] - next.slacks[i];
  }
  return next;
}

// From a warm start, full Newton steps in the smoothed form of Chen, Harker, Kanzow and Smale let
// any number of constraints come and go at once.
Doubles Quadratic::solve(Doubles& weights, bool& is_solved) const {
  Doubles trial = weights;
  for (int step = 0; step < kFullSteps; ++step) {
    Point next = newton(trial, central_slacks(trial), kBarrier);
    double miss = 0;
    for (std::size_t i = 0; i < trial.size(); ++i) {
      trial[i] = centred(next.weights[i] - kExchange * next.slacks[i]);
      miss += std::abs(trial[i] - next.weights[i]);
    }
    is_solved = miss < kWeightTolerance;
    if (is_solved) {
      weights = std::move(trial);
      return std::move(next.x);
    }
  }
  return solve_from_interior(weights, is_solved);
}

Doubles Quadratic::solve_from_interior(Doubles& weights, bool& is_solved) const {
  Point now{Doubles(variables()), weights, residuals};
  for (double& weight : now.weights) weight += kExchange;
  for (double& slack : now.slacks) slack = std::abs(slack) + 1;
  for (int step = 0; step < kInteriorSteps && !is_solved; ++step) {
    const double gap =
        std::inner_product(now.weights.begin(), now.weights.end(), now.slacks.begin(), 0.0);
    const double barrier =
        std::max(kCentring * gap / static_cast<double>(weights.size()), kBarrier);
    Point next = newton(now.weights, now.slacks, barrier);
    double length = 1;
    for (std::size_t i = 0; i < weights.size(); ++i) {
      next.slacks[i] = now.slacks[i] + (barrier - next.weights[i] * now.slacks[i]) / now.weights[i];
      for (const double ratio :
           {next.weights[i] / now.weights[i], next.slacks[i] / now.slacks[i]}) {
        if (ratio < 1 - kToBoundary) length = std::min(length, kToBoundary / (1 - ratio));
      }
    }
    const auto advance = [length](Doubles& from, const Doubles& to) {
      for (std::size_t i = 0; i < from.size(); ++i) from[i] += length * (to[i] - from[i]);
    };
    advance(now.x, next.x);
    advance(now.weights, next.weights);
    advance(now.slacks, next.slacks);
    is_solved = length == 1 && barrier == kBarrier;
  }
  weights = std::move(now.weights);
  return std::move(now.x);
}

}  // namespace sanov::chain
