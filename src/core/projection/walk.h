// Warm starts: an order in which neighbouring parameter values follow each other, and a guess at
// the next solution from the last few.
#ifndef SANOV_CORE_WALK_H
#define SANOV_CORE_WALK_H

#include "../kernel/base.h"

namespace sanov {

struct Walk {
  Indices order;
  Mask turns;  // By step: it does not go on in the direction of the one before.
};

// Snakes through the rows of `coordinates`, along the axis with the most distinct values.
Walk plan_walk(const MatrixView& coordinates);

// Polynomial extrapolation by backward differences, to the degree that has been doing best.
class Trail {
 public:
  explicit Trail(Index size) : differences_(size, kDepth) {}

  bool empty() const { return known_ == 0; }
  void clear() { known_ = 0; }
  void record(const Vector& solution, bool turned);
  void guess(Vector& next, bool turning) const;

 private:
  static constexpr Index kDepth = 8;

  Matrix differences_;
  Index known_ = 0;
};

}  // namespace sanov

#endif
