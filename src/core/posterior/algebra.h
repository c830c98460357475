// Linear algebra for matrices of a few rows, where Eigen's decompositions would cost more to
// compile than they save.
#ifndef SANOV_CORE_ALGEBRA_H
#define SANOV_CORE_ALGEBRA_H

#include <vector>

#include "../family/special.h"
#include "../kernel/base.h"

namespace sanov::integration {

using Reals = std::vector<double>;

class Square {
 public:
  Square() = default;
  explicit Square(Index size, double diagonal = 0) : size_(size), values_(size * size) {
    for (Index i = 0; i < size; ++i) (*this)(i, i) = diagonal;
  }

  Index size() const { return size_; }
  double& operator()(Index i, Index j) { return values_[i + j * size_]; }
  double operator()(Index i, Index j) const { return values_[i + j * size_]; }

  double row_norm(Index i) const;
  double column_norm(Index j) const;
  void scale_column(Index j, double factor);
  void scale(double factor);

  // Adds this matrix times `x` to `sum`.
  void add_product(const double* x, double* sum) const;
  Square operator*(const Square& right) const;

  // The lower triangular L with L L' = A A'. Rotations keep the width of a needle, which forming
  // A A' would round away.
  Square triangular() const;

  // The lower Cholesky factor of a positive definite matrix.
  Square cholesky() const;

  // Makes a symmetric matrix diagonal, by Jacobi's rotations, and returns its eigenvectors.
  Square diagonalise();

  // These two are for a lower triangular matrix. The first solves L scores = x - centre, and
  // returns the squared length of the scores.
  double standardise(const double* x, const double* centre, double* scores) const;
  double log_determinant() const;

 private:
  void rotate_columns(Index i, Index j, double cosine, double sine);

  Index size_ = 0;
  Reals values_;
};

// Turns pairs of uniforms into standard normal scores, by Box and Muller's method. An odd `count`
// needs one uniform more.
void to_normal_scores(double* uniforms, Index count);

// Point `index` of `size` that are spread evenly over the unit box. The last coordinate is evenly
// spaced, and the others follow multiples of irrational numbers.
class EvenPoints {
 public:
  EvenPoints(Index size, Index dimension);
  void get(Index index, double* u) const;

 private:
  double size_;
  Reals steps_;
};

}  // namespace sanov::integration

#endif
