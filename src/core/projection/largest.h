// The saddlepoint term takes the sums of n draws from the minimising type to be Gaussian. They are
// far from it if that type has a fraction of one observation far out: a sample has a whole one
// there or none. So add up the cases of where its most extreme observation lies. In each case only
// the sums of the others are taken to be Gaussian.
#ifndef SANOV_CORE_LARGEST_H
#define SANOV_CORE_LARGEST_H

#include "saddlepoint.h"
#include "scores.h"
#include "step.h"

namespace sanov {

class LargestObservation {
 public:
  LargestObservation(const Face& face, const Resolution& resolution, const Extremes& extremes,
                     double n);

  // For the solver's present solution, whose Gaussian term is `plain`.
  double log_term(const Solver& solver, const Scores& scores, double plain);

 private:
  // How many observations share the most extreme cell, given that one is there.
  struct Count {
    double chance;
    double mean;
    double variance;
  };

  // A case's chance of the known sums is peak * exp(-exponent), in some unit.
  struct Case {
    double peak;
    double exponent;
  };

  double share_of_outliers() const;
  void sort_cells();
  void fit_frame(const Solver& solver);
  void find_chances(Index first);
  double sum_cases(double plain);
  Count count_at(Index position, double below) const;
  void set_moments(Index cell, const Count& count);
  void add_square(double weight);
  double spreading(double squared_length) const;
  double log_density_unit() const;
  Case density_case();
  Case general_case(double unit);

  Indices order_;             // The face's cells, the most extreme last.
  Index sorted_columns_ = 0;  // How many of the face's count in that order.
  Index shared_ = 0;          // Those from here on leave no room for a second such observation.
  bool is_sorted_by_score_;
  bool is_density_;  // All the sums are exact, and none lies on a lattice.
  double n_;
  Frame frame_;
  Saddlepoint saddlepoint_;
  Vector multipliers_;  // The solver's, in frame_.
  BoundedStep step_;
  const Scores* scores_ = nullptr;
  Vector beyond_;  // The mass from each position of the order on.
  Vector none_beyond_;
  Vector steps_;   // From each cell to the next, in standard deviations.
  Matrix others_;  // Sums of products of the features, over the cells left to the others.
  Vector mean_;    // With covariance_, the moments of one case, for each observation.
  Matrix covariance_;
  Vector blur_;  // The variances that stand for rounding.
  Vector offset_;
  Vector zero_;
  Vector point_;
};

}  // namespace sanov

#endif
