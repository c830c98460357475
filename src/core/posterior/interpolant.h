// Piecewise polynomial interpolation with an error estimate. Each interval's stencil grows towards
// the smoother side, as in essentially non-oscillatory (ENO) schemes, so that a jump, a kink or a
// steep tail spoils only its own interval.
#ifndef SANOV_CORE_INTERPOLANT_H
#define SANOV_CORE_INTERPOLANT_H

#include <array>
#include <vector>

#include "algebra.h"

namespace sanov::integration {

class Interpolant {
 public:
  // At increasing `x`; values may be minus infinity.
  Interpolant(const Reals& x, const Reals& y);

  // Interval k lies between x[k] and x[k + 1].
  double at(Index interval, double x) const;

  // At the interval's middle; infinite if an end is.
  double error(Index interval) const { return pieces_[interval].error; }

 private:
  static constexpr int kStencil = 8;

  // In Newton's form.
  struct Piece {
    std::array<double, kStencil> node;
    std::array<double, kStencil> coefficient;
    int size;
    double error;
  };

  std::vector<Piece> pieces_;
};

// The interval of increasing `x` that holds `place`, or else the nearer end's.
Index interval_of(const Reals& x, double place);

}  // namespace sanov::integration

#endif
