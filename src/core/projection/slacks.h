// A face's finite bounds as the barrier method sees them. Each has a slack and a price, and the
// frame may mix bounded columns too, so that bounds on nearly equal components lose no digits.
#ifndef SANOV_CORE_SLACKS_H
#define SANOV_CORE_SLACKS_H

#include "frame.h"

namespace sanov {

using Array = Eigen::ArrayXd;

class Slacks {
 public:
  // Each bound is measured in the units that its column has in the frame now.
  explicit Slacks(const Frame& frame);

  Index size() const { return sign_.size(); }

  // Call whenever the amounts, the prices or the frame have changed.
  void update(const Array& amount, const Array& price);

  // By column of the face: how far a unit of force moves the mean that the slacks ask for.
  Vector give() const;

  // By column of the face: the prices with their signs.
  Vector multipliers() const;

  // The rest are in the frame's coordinates. What the slacks add to the dual's curvature:
  Matrix curvature() const;

  // The means that the slacks stand for, and how far those of one interval disagree.
  Vector means() const { return in_frame(mean_); }
  Vector mean_sizes() const { return rows_.cwiseAbs().transpose().lazyProduct(mean_.cwiseAbs()); }
  double disagreement() const;

  // The means, and the change in each slack, if the multipliers take `step` towards
  // amount * price = products.
  Vector means_after(const Vector& step, const Array& products) const;
  Array change_after(const Vector& step, const Array& products) const;

 private:
  Vector by_column(const Array& by_bound) const;
  Vector in_frame(const Vector& means) const;
  Vector moved(const Vector& step, const Array& products) const;

  const Frame& frame_;
  Index first_;  // The first bounded column.
  Vector unit_;
  Indices column_;  // By bound, counted from first_.
  Array sign_;      // 1 for a lower bound.
  Array limit_;
  Array amount_;
  Array price_;
  Matrix rows_;  // Turn the frame's multipliers into those of the bounded columns.
  Vector stiffness_;
  Vector mean_;
};

}  // namespace sanov

#endif
