// The linear algebra of a flow. A point holds a multiplier for each column and then a potential
// for each node, and a cell's vector `phi` holds its features, `forget` at `from` and -1 at `to`.
#ifndef SANOV_CORE_FLOW_SYSTEM_H
#define SANOV_CORE_FLOW_SYSTEM_H

#include <memory>

#include "frame.h"
#include "node_block.h"

namespace sanov {

class FlowSystem {
 public:
  explicit FlowSystem(const Frame& frame);

  Index dimension() const { return frame_.width() + network_.nodes; }

  // Adds phi . point to each cell.
  void add_tilt(const Vector& point, Vector& by_cell) const;

  // The sum of weights * phi.
  Vector total(const Vector& weights) const;

  // The dual objective's linear part: what point . total(mass) is at least, for a feasible mass.
  double support(const Vector& point) const;

  // How far a total() is from the supplies and these bounds, each column against its size.
  double shortfall(const Vector& total, const Vector& sizes, const Vector& lower,
                   const Vector& upper) const;

  // Turns exponents into each row's distribution, and returns each row's log of their sum.
  Vector normalise_rows(Vector& by_cell) const;

  // Factors the sum over rows of scale * sum(weights * phi phi') + coupling * m m', where
  // m = sum(weights * phi). False if it is not positive definite.
  bool factor(const Vector& weights, const Vector& scale, const Vector& coupling);

  // The matrix left for the multipliers once the potentials are eliminated.
  const Matrix& curvature() const { return curvature_; }

  // The first term alone, on the features.
  const Matrix& moments() const { return moments_; }

  // To solve with `right`: eliminate it, solve with curvature(), and substitute that back.
  Vector eliminate(const Vector& right);
  Vector substitute(const Vector& multipliers) const;

  // These multipliers, with the potentials that keep every node's balance as it was.
  Vector response(const Vector& multipliers) const;

  // The sum of by_row * m, with m as last factored.
  Vector row_total(const Vector& by_row) const;

 private:
  const Frame& frame_;
  const Network& network_;
  std::unique_ptr<NodeBlock> nodes_;
  Vector cell_weights_;
  Matrix row_means_;  // The features' part of m, by row.
  Matrix moments_;
  Matrix border_;  // Half solved: L^-1 times the block of nodes by columns.
  Matrix curvature_;
  Matrix half_solved_;
};

}  // namespace sanov

#endif
