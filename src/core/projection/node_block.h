// The nodes' part of a FlowSystem, held dense or sparse so that its cost follows the non-zeros.
#ifndef SANOV_CORE_NODE_BLOCK_H
#define SANOV_CORE_NODE_BLOCK_H

#include <algorithm>
#include <memory>

#include "face.h"

namespace sanov {

class NodeBlock {
 public:
  explicit NodeBlock(const Face& face);
  NodeBlock(const NodeBlock&) = delete;
  NodeBlock& operator=(const NodeBlock&) = delete;
  virtual ~NodeBlock() = default;

  // Adds forget * potential[from] - potential[to] to each cell.
  void add_differences(const double* potentials, double* by_cell) const;

  // Adds each node's balance.
  void add_balances(const double* by_cell, double* by_node) const;

  // Factors this block of FlowSystem::factor()'s matrix as L L'.
  virtual bool factor(const Vector& weights, const Vector& scale, const Vector& coupling) = 0;

  // The balances of the flows weights * by_row, for each column of `by_row`.
  virtual Matrix row_balances(const Matrix& by_row) const = 0;

  virtual void solve_lower(Matrix& right) const = 0;
  virtual Vector solve_upper(const Vector& right) const = 0;

 protected:
  // Potentials are fixed only up to a constant on each connected part, and flows that differ by
  // many orders leave more directions all but free. Firms the diagonal until factor() succeeds.
  template <typename Factor>
  bool factor_firmly(Vector diagonal, Factor factor) const {
    anchor(diagonal);
    const auto ridges = {1e-15, 1e-13, 1e-10, 1e-6};
    return std::any_of(ridges.begin(), ridges.end(),
                       [&](double ridge) { return factor(diagonal * (1 + ridge)); });
  }

  const Network& network_;

 private:
  void anchor(Vector& diagonal) const;

  Indices part_;  // By node: some one node of its connected part.
};

std::unique_ptr<NodeBlock> make_node_block(const Face& face);

}  // namespace sanov

#endif
