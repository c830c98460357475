// The probability that sums fall in their intervals is an integral of the likelihood of exact sums.
// That is found at one point, the integrand's centre of mass, and taken to be Gaussian around it.
#ifndef SANOV_CORE_INTERVALS_H
#define SANOV_CORE_INTERVALS_H

#include <memory>
#include <optional>

#include "largest.h"
#include "neighbourhood.h"

namespace sanov {

class IntervalIntegral {
 public:
  // For a face that has events. All the arguments must outlive it.
  IntervalIntegral(const Problem& problem, const Face& face, double tolerance, Monitor& monitor);

  // On top of the divergence of `nearest`, which has solved that face for `log_p` and found `mass`.
  // If it `is_rough`, the Gaussian is taken from that solution itself, and has no cases.
  double log_term(const Solver& nearest, const Vector& mass, const Vector& log_p, bool is_rough);

  // After that: the sum over the most extreme observation, and the solution at the centre of mass.
  const std::optional<LargestObservation>& largest() const { return largest_; }
  Solver& solver() const { return *solver_; }

 private:
  void choose_coordinates();
  void lay_slabs();
  void pin(const Vector& at);
  void rest_at(const Vector& at, const Vector& multipliers, const Vector& log_p);
  double gaussian_factor();
  double factor_within_gates();
  double find_centre(Vector at, Vector tilt, const Vector& log_p, int most_moves);
  Vector step_from(const Vector& at, double stride) const;

  const Problem& problem_;
  const Face& whole_;

  // The same face, with some independent events made equalities and the other events left out. The
  // means of those, less their centres, are the coordinates.
  Face face_;
  Indices sources_;  // Its columns, as columns of the whole.
  Index first_ = 0;  // The first that is a coordinate.
  Index count_ = 0;
  Matrix combinations_;        // The whole's features are its unmoved ones times this.
  Indices events_;             // By slab, a column of the whole.
  std::vector<Slab> limits_;   // On the sums, in the whole's features.
  std::vector<Slab> gates_;    // Likewise for the bounds that are no events.
  std::vector<Range> ranges_;  // Of each coordinate.
  Vector at_;

  Resolution resolution_;
  std::unique_ptr<Solver> solver_;
  std::optional<Saddlepoint> saddlepoint_;
  std::optional<LargestObservation> largest_;
  Scores scores_;
  std::optional<Neighbourhood> around_;
};

}  // namespace sanov

#endif
