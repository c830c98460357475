// Types (empirical distributions) and their relative entropy: Definitions 1, 2, 4 and 5.
#ifndef SANOV_CORE_TYPE_H
#define SANOV_CORE_TYPE_H

#include "../kernel/base.h"

namespace sanov {

// Finds the support point that a number stands for.
class PointFinder {
 public:
  explicit PointFinder(const VectorView& points);

  // The point within a millionth of the local spacing, or -1.
  Index find(double value) const;

 private:
  struct Point {
    double value;
    double tolerance;
    Index position;
  };

  std::vector<Point> sorted_;
  double points_per_unit_ = 0;
};

// (3) and (13): the sum of joint * log(joint / (its row's mass) / exp(log_model)).
double relative_entropy(const Eigen::Ref<const Vector>& joint,
                        const Eigen::Ref<const Vector>& log_model, const Indices& row);

}  // namespace sanov

#endif
