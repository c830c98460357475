#include "node_block.h"

#include <Eigen/SparseCholesky>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "../kernel/dense_factor.h"

namespace sanov {
namespace {

class DenseBlock : public NodeBlock {
 public:
  explicit DenseBlock(const Face& face)
      : NodeBlock(face),
        rows_(padded(network_.rows()), network_.nodes),
        coupling_(Vector::Zero(rows_.rows())),
        matrix_(network_.nodes, network_.nodes) {}

  bool factor(const Vector& weights, const Vector& scale, const Vector& coupling) override {
    const double forget = network_.forget;
    Vector staying(network_.rows());
    rows_.setZero();
    for (Index row = 0; row < network_.rows(); ++row) {
      for (Index cell = network_.row_start[row]; cell < network_.row_start[row + 1]; ++cell) {
        rows_(row, network_.to[cell]) -= weights[cell];
      }
      staying[row] = -std::exchange(rows_(row, network_.from[row]), 0.0);
    }
    const Vector leaving = -rows_.rowwise().sum();
    const Vector arriving = -(rows_.topRows(network_.rows()).transpose() * scale);
    for (Index row = 0; row < network_.rows(); ++row) {
      rows_(row, network_.from[row]) = forget * leaving[row] + (forget - 1) * staying[row];
    }

    coupling_.head(network_.rows()) = coupling;
    kernel().gram({rows_.data(), rows_.rows(), rows_.cols()}, coupling_.data(), matrix_.data());
    Vector diagonal = matrix_.diagonal() + arriving;
    for (Index row = 0; row < network_.rows(); ++row) {
      const Index from = network_.from[row];
      const Index later = network_.nodes - from - 1;
      diagonal[from] += scale[row] * (forget * forget * leaving[row] +
                                      (1 - forget) * (1 - forget) * staying[row]);
      matrix_.row(from).head(from) += forget * scale[row] * rows_.row(row).head(from);
      matrix_.col(from).tail(later) += forget * scale[row] * rows_.row(row).tail(later).transpose();
    }
    return factor_firmly(diagonal, [&](const Vector& firm) {
      matrix_.diagonal() = firm;
      return factor_.compute(matrix_);
    });
  }

  Matrix row_balances(const Matrix& by_row) const override {
    return rows_.topRows(network_.rows()).transpose().lazyProduct(by_row);
  }

  void solve_lower(Matrix& right) const override { factor_.solve_lower(right); }

  Vector solve_upper(const Vector& right) const override { return factor_.solve_upper(right); }

 private:
  Matrix rows_;  // Each row's balances.
  Vector coupling_;
  Matrix matrix_;
  DenseFactor factor_;
};

class SparseBlock : public NodeBlock {
 public:
  explicit SparseBlock(const Face& face) : NodeBlock(face), rows_(network_.nodes, network_.rows()) {
    std::vector<Eigen::Triplet<double>> entries;
    network_.for_each_cell([&](Index, Index row, Index from, Index to) {
      for (const Index node : {from, to})
        entries.emplace_back(static_cast<int>(node), static_cast<int>(row), 1);
    });
    rows_.setFromTriplets(entries.begin(), entries.end());
    Sparse identity(network_.nodes, network_.nodes);
    identity.setIdentity();
    matrix_ = Sparse(rows_ * rows_.transpose() + identity).triangularView<Eigen::Lower>();
    factor_.analyzePattern(matrix_);
    // Sparse elimination takes about eight times as long for each operation.
    if (8 * factor_.operations() > std::pow(network_.nodes, 3) / 3) dense_.emplace();
  }

  bool factor(const Vector& weights, const Vector& scale, const Vector& coupling) override {
    const double forget = network_.forget;
    rows_.coeffs().setZero();
    matrix_.coeffs().setZero();
    Vector diagonal = Vector::Zero(network_.nodes);
    network_.for_each_cell([&](Index cell, Index row, Index from, Index to) {
      const double at_from = from == to ? forget - 1 : forget;
      const double flow = scale[row] * weights[cell];
      rows_.coeffRef(from, row) += at_from * weights[cell];
      diagonal[from] += at_from * at_from * flow;
      if (from == to) return;
      rows_.coeffRef(to, row) -= weights[cell];
      diagonal[to] += flow;
      matrix_.coeffRef(std::max(from, to), std::min(from, to)) -= forget * flow;
    });
    for (Index row = 0; row < network_.rows(); ++row) add_square(row, coupling[row]);
    return factor_firmly(diagonal + Vector(matrix_.diagonal()), [&](const Vector& firm) {
      matrix_.diagonal() = firm;
      if (dense_) return dense_->compute(matrix_);
      factor_.factorize(matrix_);
      return factor_.info() == Eigen::Success;
    });
  }

  Matrix row_balances(const Matrix& by_row) const override { return rows_ * by_row; }

  void solve_lower(Matrix& right) const override {
    if (dense_) return dense_->solve_lower(right);
    right = factor_.permutationP() * right;
    factor_.matrixL().solveInPlace(right);
  }

  Vector solve_upper(const Vector& right) const override {
    if (dense_) return dense_->solve_upper(right);
    return factor_.permutationPinv() * factor_.matrixU().solve(right);
  }

 private:
  using Sparse = Eigen::SparseMatrix<double>;

  struct SparseFactor : Eigen::SimplicialLLT<Sparse> {
    // The work of one factorisation, known once the pattern has been analysed.
    double operations() const {
      const Eigen::Map<const Eigen::VectorXi> starts(m_matrix.outerIndexPtr(), cols() + 1);
      return (starts.tail(cols()) - starts.head(cols())).cast<double>().squaredNorm();
    }
  };

  // The pattern already holds every entry, so each column is one merge of sorted lists.
  void add_square(Index row, double weight) {
    for (Sparse::InnerIterator column(rows_, row); column; ++column) {
      Sparse::InnerIterator target(matrix_, column.index());
      for (Sparse::InnerIterator entry = column; entry; ++entry) {
        while (target.index() < entry.index()) ++target;
        target.valueRef() += weight * column.value() * entry.value();
      }
    }
  }

  Sparse rows_;    // Each row's balances, as a column.
  Sparse matrix_;  // The lower triangle.
  SparseFactor factor_;
  std::optional<DenseFactor> dense_;  // Used instead where the factor would fill in.
};

}  // namespace

NodeBlock::NodeBlock(const Face& face)
    : network_(face.network),
      part_(face.has_tied_parts() ? Indices(face.network.nodes) : face.forest.root) {}

void NodeBlock::add_differences(const double* potentials, double* by_cell) const {
  for (Index row = 0; row < network_.rows(); ++row) {
    const double here = network_.forget * potentials[network_.from[row]];
    const Index end = network_.row_start[row + 1];
    for (Index cell = network_.row_start[row]; cell < end; ++cell) {
      by_cell[cell] += here - potentials[network_.to[cell]];
    }
  }
}

// Loops are kept apart, because they would cancel the digits of a state that is seldom left.
void NodeBlock::add_balances(const double* by_cell, double* by_node) const {
  for (Index row = 0; row < network_.rows(); ++row) {
    const Index from = network_.from[row];
    const Index end = network_.row_start[row + 1];
    double leaving = 0;
    double staying = 0;
    for (Index cell = network_.row_start[row]; cell < end; ++cell) {
      if (network_.to[cell] == from) {
        staying += by_cell[cell];
      } else {
        leaving += by_cell[cell];
        by_node[network_.to[cell]] -= by_cell[cell];
      }
    }
    by_node[from] += network_.forget * leaving + (network_.forget - 1) * staying;
  }
}

// Holds the busiest node of each part still.
void NodeBlock::anchor(Vector& diagonal) const {
  Indices busiest = part_;
  for (Index node = 0; node < diagonal.size(); ++node) {
    Index& best = busiest[part_[node]];
    if (diagonal[node] > diagonal[best]) best = node;
  }
  for (Index node = 0; node < diagonal.size(); ++node) {
    if (busiest[part_[node]] == node) diagonal[node] *= 2;
    if (!(diagonal[node] > 0)) diagonal[node] = 1;
  }
}

std::unique_ptr<NodeBlock> make_node_block(const Face& face) {
  const Network& network = face.network;
  if (network.nodes <= 64 || 10 * network.cells() > network.nodes * network.nodes) {
    return std::make_unique<DenseBlock>(face);
  }
  return std::make_unique<SparseBlock>(face);
}

}  // namespace sanov
