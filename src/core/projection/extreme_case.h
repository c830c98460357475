// One case of where the most extreme of n draws lies, in which the others' sums are Gaussian.
#ifndef SANOV_CORE_EXTREME_CASE_H
#define SANOV_CORE_EXTREME_CASE_H

#include "ranking.h"

namespace sanov {

class ExtremeCase {
 public:
  // The chance of sums of zero is peak * exp(-exponent), in some unit.
  struct Chance {
    double peak;
    double exponent;
    double stretch;  // The cell's squared length, in the others' standard deviations.
    double shift;    // How many of those lengths the observation has to move along it.
  };

  // Gaussians this wide, as a share of their spacing, add up with a ripple of 0.2%.
  static constexpr double kOverlap = 0.6;

  ExtremeCase(Index size, double n);

  // `features` are those that `ranking` added up. The cell's length is a mean of the steps around
  // `middle`, in which the one after it has the weight `way`.
  void set(const Ranking& ranking, const MatrixView& features, Index cell, Index middle,
           double way);

  // Where a cell's stretch is long beside the spread of the others' sums, the observation must be
  // spread along it, or the cases would leave gaps. This is the weight of its square.
  double spreading(double squared_length) const { return 1 / (n_ + n_ * n_ / squared_length); }

  // For exact sums with no cell, over the peak of sums whose draws have unit covariance. It
  // overwrites the moments.
  Chance density();

  Vector mean;  // With `covariance`, the moments of the sums, for each observation.
  Matrix covariance;
  Vector offset;  // The stretch of the line that the cell stands for.

 private:
  double n_;
  Vector others_;   // From Ranking::write_moments().
  Vector squares_;  // Their diagonal, without the constant.
};

}  // namespace sanov

#endif
