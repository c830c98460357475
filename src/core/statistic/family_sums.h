// Sample means of linear combinations of a family's log kernels.
#ifndef SANOV_CORE_FAMILY_SUMS_H
#define SANOV_CORE_FAMILY_SUMS_H

#include "../family/family.h"
#include "../kernel/base.h"

namespace sanov {

class FamilySums {
 public:
  // `anchors` has a column of parameters for each density.
  FamilySums(FamilyPointer family, Matrix anchors);

  // Takes a block of observations, small enough to stay in the cache.
  void add(const Eigen::ArrayXd& x);

  // `coefficients` has a row for each anchor and a column for each mean.
  Vector means(const MatrixView& coefficients) const;

  Index count() const { return count_; }

 private:
  FamilyPointer family_;
  Matrix anchors_;
  // Long, since the combinations are differences of nearly equal sums.
  Eigen::Matrix<long double, Eigen::Dynamic, 1> sums_;
  Index count_ = 0;
  std::vector<double> block_;
};

}  // namespace sanov

#endif
