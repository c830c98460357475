// A small dense quadratic program: minimise gradient . x + x' hessian x / 2, subject to
// residuals + jacobian x <= 0. Matrices are stored by column.
#ifndef SANOV_CORE_QUADRATIC_H
#define SANOV_CORE_QUADRATIC_H

#include <cstddef>
#include <vector>

namespace sanov::chain {

// The product of a constraint's slack and its weight, which a barrier keeps from zero.
constexpr double kBarrier = 1e-5;

class Quadratic {
 public:
  Quadratic(std::size_t variables, std::size_t constraints);

  std::size_t variables() const { return gradient.size(); }
  double& hessian(std::size_t i, std::size_t j) { return hessian_[i + j * variables()]; }
  double& jacobian(std::size_t row, std::size_t j) { return jacobian_[row + j * stride_]; }

  // Adds the outer products of the first `columns` of the jacobian's rows, times `weights`.
  void add_outer_products(std::vector<double> weights, std::size_t columns);

  double curvature(const std::vector<double>& x) const;
  std::vector<double> changes(const std::vector<double>& x) const;  // jacobian x.

  // `weights` are the constraints' multipliers: a start, and then the result. It is only a rough
  // solution unless `is_solved`.
  std::vector<double> solve(std::vector<double>& weights, bool& is_solved) const;

  // The lower Cholesky factor of the hessian, by row, with the constraints held as `weights` hold
  // them. A direction that has no curvature gets a tiny one.
  std::vector<double> factor(const std::vector<double>& weights) const;

  std::vector<double> gradient;
  std::vector<double> residuals;

 private:
  struct Point {
    std::vector<double> x;
    std::vector<double> weights;
    std::vector<double> slacks;
  };

  std::vector<double> factor(const std::vector<double>& weights,
                             const std::vector<double>& slacks) const;

  // Where the conditions for a minimum hold, once weight * slack = barrier is made linear.
  Point newton(const std::vector<double>& weights, const std::vector<double>& slacks,
               double barrier) const;
  std::vector<double> solve_from_interior(std::vector<double>& weights, bool& is_solved) const;

  std::size_t stride_;
  std::vector<double> hessian_;  // Only the lower triangle counts.
  std::vector<double> jacobian_;
};

// Overwrites `x` with the solution of factor' y = x, in the leading block of the size of `x`.
void back_substitute(const std::vector<double>& factor, std::size_t size, std::vector<double>& x);

}  // namespace sanov::chain

#endif
