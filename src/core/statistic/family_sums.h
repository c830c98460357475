// Sample means of linear combinations of a family's log densities.
#ifndef SANOV_CORE_FAMILY_SUMS_H
#define SANOV_CORE_FAMILY_SUMS_H

#include <string>

#include "../kernel/base.h"

namespace sanov {

class FamilySums {
 public:
  // `anchors` has a column of parameters for each density.
  FamilySums(std::string family, Matrix anchors);

  // Takes a block of observations, small enough to stay in the cache.
  void add(const Eigen::ArrayXd& x);

  // `coefficients` has a row for each anchor and a column for each mean.
  Vector means(const MatrixView& coefficients) const;

  Index count() const { return count_; }

 private:
  // The family's care at its edges costs more than its density, so plain blocks go without it.
  bool add_weibull(const Eigen::ArrayXd& x);

  // The sum for the parameters `p`, with few logarithms. Not finite where that cannot be done.
  double sum_by_products(const Eigen::ArrayXd& x, const double* p);

  std::string family_;
  Matrix anchors_;
  // Long, since the combinations are differences of nearly equal sums.
  Eigen::Matrix<long double, Eigen::Dynamic, 1> sums_;
  Index count_ = 0;
  Eigen::ArrayXd log_density_;
};

}  // namespace sanov

#endif
