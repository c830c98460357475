// Weighted means of powers, good to a few ulps: the solvers decide at rounding level whether a mean
// lies on a face.
#ifndef SANOV_CORE_POWER_SUMS_H
#define SANOV_CORE_POWER_SUMS_H

#include "../kernel/base.h"

namespace sanov {

class PowerSums {
 public:
  explicit PowerSums(Index degree) : sums_(Sums::Zero(degree + 1)) {}

  // Takes a block of observations, small enough to stay in the cache, and their weights.
  void add(const Eigen::ArrayXd& x, Eigen::ArrayXd terms) {
    for (Index power = 0; power < sums_.size(); ++power) {
      sums_[power] += terms.cast<long double>().sum();
      terms *= x;
    }
  }

  double weight() const { return static_cast<double>(sums_[0]); }
  Vector means() const { return (sums_.tail(sums_.size() - 1) / sums_[0]).cast<double>(); }

 private:
  using Sums = Eigen::Matrix<long double, Eigen::Dynamic, 1>;
  Sums sums_;
};

}  // namespace sanov

#endif
