// The saddlepoint term takes the sums of n draws from the minimising type to be Gaussian. They are
// far from it if that type has a fraction of one observation far out: a sample has a whole one
// there or none. So add up the cases of where its most extreme observation lies. In each case only
// the sums of the others are taken to be Gaussian.
#ifndef SANOV_CORE_LARGEST_H
#define SANOV_CORE_LARGEST_H

#include "extreme_case.h"
#include "neighbourhood.h"
#include "saddlepoint.h"
#include "scores.h"
#include "step.h"

namespace sanov {

class LargestObservation {
 public:
  LargestObservation(const Face& face, const Resolution& resolution, const Extremes& extremes,
                     double n);

  // For the solver's present solution, whose Gaussian term is `plain`. If the face has events,
  // they are pinned within the intervals `around` that solution.
  double log_term(const Solver& solver, const Scores& scores, double plain,
                  Neighbourhood* around = nullptr);

  // After that, for each cell of the face: the likely error in the log term from taking the stretch
  // of the line that the cell stands for as one case. Empty if the cases were not needed.
  const Vector& errors() const { return errors_; }

 private:
  void fit_frame(const Solver& solver);
  double sum_cases(double plain);
  void set_moments(Index cell);
  void add_square(double weight);
  double cost_of_moving(Index cell, double shift) const;
  double log_density_unit() const;
  double move_into_intervals(double chance);
  ExtremeCase::Chance general_case(double unit);

  Vector lone_;               // As in Extremes, by cell of the face.
  Vector is_ranked_;          // 0 for a known observation's cells, and otherwise 1.
  Index ranked_columns_ = 0;  // How many of the face's count in the ranking.
  bool is_density_;           // All the sums are exact, and none lies on a lattice.
  double n_;
  Frame frame_;
  Saddlepoint saddlepoint_;
  Vector multipliers_;  // The solver's, in frame_.
  BoundedStep step_;
  const Scores* scores_ = nullptr;
  Neighbourhood* around_ = nullptr;
  Ranking ranking_;
  Vector errors_;
  Vector steps_;  // From each cell to the next, in standard deviations.
  ExtremeCase case_;
  Vector blur_;  // The variances that stand for rounding.
  Vector zero_;
  Vector point_;
};

}  // namespace sanov

#endif
