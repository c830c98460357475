// A dense Cholesky factor, A = U'U. Eigen's own would be held to the oldest instruction set.
#ifndef SANOV_CORE_DENSE_FACTOR_H
#define SANOV_CORE_DENSE_FACTOR_H

#include "base.h"
#include "kernel.h"

namespace sanov {

class DenseFactor {
 public:
  // Reads the lower triangle. False unless it is positive definite.
  template <typename Lower>
  bool compute(const Lower& matrix) {
    work_ = matrix;
    upper_.setZero(padded(work_.rows()), work_.cols());
    minus_ones_.setConstant(upper_.rows(), -1);
    return kernel().cholesky(work_.data(), work_.cols(), minus_ones_.data(), upper_.data());
  }

  void solve_lower(Matrix& right) const {
    for (Index j = 0; j < right.cols(); ++j) {
      square().transpose().triangularView<Eigen::Lower>().solveInPlace(right.col(j));
    }
  }

  Vector solve_upper(const Vector& right) const {
    return square().triangularView<Eigen::Upper>().solve(right);
  }

 private:
  Eigen::Block<const Matrix> square() const { return upper_.topRows(upper_.cols()); }

  Matrix work_;
  Matrix upper_;
  Vector minus_ones_;
};

}  // namespace sanov

#endif
