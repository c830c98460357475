// A Gaussian's integral over a region between pairs of parallel planes, by expectation propagation
// (Cunningham, Hennig and Lacoste-Julien, "Gaussian probabilities and expectation propagation").
// It is exact for one pair, for independent ones, and as they close up or recede.
#ifndef SANOV_CORE_GAUSSIAN_BOX_H
#define SANOV_CORE_GAUSSIAN_BOX_H

#include <vector>

#include "../kernel/base.h"

namespace sanov {

// The points z with `direction . z` from `lower` to `upper`. If those are equal, the integral is a
// density in that direction.
struct Slab {
  Vector direction;
  double lower;
  double upper;
  double step = 0;  // If positive, the points lie this far apart, and half as far from the limits.
};

class GaussianBox {
 public:
  // The `mean` and the `covariance` are replaced by those within the slabs. It stops once they move
  // by less than `tolerance` standard deviations, and its error goes as the square of that.
  double log_probability(const std::vector<Slab>& slabs, Vector& mean, Matrix& covariance,
                         double tolerance);

 private:
  // The Gaussian factor that stands for a slab: exp(level + slope * d - precision * d^2 / 2) over
  // sqrt(2 pi spread), where d is the distance from `centre`.
  struct Site {
    double centre = 0;
    double level = 0;
    double spread = 1 / kTwoPi;
    double slope = 0;
    double precision = 0;
    bool is_final = false;
  };

  // Returns how far that moved the moments, in standard deviations.
  double refit(const Slab& slab, Site& site, Vector& mean, Matrix& covariance);

  std::vector<Site> sites_;
  Vector along_;
  double log_probability_ = 0;  // Less half the log of the next.
  double factor_ = 1;
};

}  // namespace sanov

#endif
