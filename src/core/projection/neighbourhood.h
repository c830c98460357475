// The sums' intervals, seen from a point near them. Around that point the log likelihood of exact
// sums is about quadratic, so its integral over the intervals is a Gaussian's over a box.
#ifndef SANOV_CORE_NEIGHBOURHOOD_H
#define SANOV_CORE_NEIGHBOURHOOD_H

#include "frame.h"
#include "gaussian_box.h"

namespace sanov {

// Its coordinates are the changes in some independent sums: n times those in their means.
class Neighbourhood {
 public:
  // The coordinates are `count` columns of the face. `blur` says for each column after them how
  // much its sum may still vary, given what is known of it alone.
  Neighbourhood(Index count, Vector blur, double n);

  Index count() const { return centre_.size(); }

  std::vector<Slab> slabs;

  // The first two are sums of x and of its square, and the second slab is a tangent to the bounds
  // on their variance.
  bool is_curved = false;

  // A sample's variance falls short of its mean square by the square of its mean's error, which is
  // this much in the sum of squares. That is the first coordinate, or if curved the second.
  double shortfall = 0;

  // For a solution with these `multipliers` and, if some column is bounded, masses on the cells.
  void look_from(const Frame& frame, const Vector& multipliers, const Vector& mass);

  // Takes one observation's `covariance` in that frame under the solution, or that and its `mean`
  // in one of its cases. Returns the squared length of `offset` in their standard deviations.
  void measure(const Matrix& covariance);
  double measure(const Vector& mean, const Matrix& covariance, const Vector& offset);

  // Leaves the first `count` coordinates out of the tilt.
  void untilt(Index count) { tilt_.head(count).setZero(); }

  // If curved, sets the shortfall from the covariance that was last measured.
  void find_shortfall();

  // With `weight` times the square of that offset added to the covariance: the log probability of
  // the intervals, over the density at their centre of mass, which is tilted back to this point.
  // The `tolerance` is GaussianBox's.
  double log_factor(double weight, double tolerance);

  // For the solution itself: the log of its tilted Gaussian's probability of the slabs.
  double log_probability(double tolerance) {
    const double factor = log_factor(0, tolerance);
    return factor + log_peak_ - distance_ * distance_ / 2;
  }

  // After either: the log of the Gaussian's greatest density, given the other sums.
  double log_peak() const { return log_peak_; }

  // What the shortfall took from the Gaussian at this point, where the likelihood already has it.
  double shortfall_cost() const { return shortfall_cost_; }

  // The centre of mass, and its distance in standard errors.
  const Vector& centre() const { return centre_; }
  double distance() const { return distance_; }
  void subtract_centre(Vector& mean) const;  // From means in the frame.

 private:
  double bend_covariance();

  Vector blur_;
  double n_;
  Matrix effects_;  // Of each coordinate on the frame's columns.
  Vector tilt_;     // The slope of n D in each coordinate.
  Vector noise_;    // For each of those columns, as a variance of one observation.
  Vector resting_;  // Where each column is, if no bound holds it on its target.

  Matrix root_;      // Of the covariance with that noise.
  Matrix whitened_;  // The effects, the mean and the offset, where that covariance is the identity.
  Matrix products_;
  Matrix precision_;
  Matrix covariance_;
  Vector slope_;
  Vector centre_;
  double distance_ = 0;
  double log_peak_ = 0;
  double shortfall_cost_ = 0;
  GaussianBox box_;
};

}  // namespace sanov

#endif
