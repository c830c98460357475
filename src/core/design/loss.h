// What a statistic loses, as a smooth function of its coefficients on a basis of functions.
#ifndef SANOV_CORE_DESIGN_LOSS_H
#define SANOV_CORE_DESIGN_LOSS_H

#include "pool.h"

namespace sanov::design {

// A loss this small is as good as none. It is added to every loss, so that no search chases it.
constexpr double kNegligibleLoss = 2e-4;

class Loss {
 public:
  // The basis is some `combinations` of the pool's `candidates`. The pool must outlive it.
  Loss(const Pool& pool, const Sizes& candidates, const Table& combinations);

  // Roughly the mean total variation from the exact posterior, in large samples. `coefficients`
  // has a column for each component.
  double operator()(const Table& coefficients, Table& gradient) const;

  // That of the whole basis.
  double least() const { return least_; }

  // A block of each for each member. The sum of their Kronecker products is Gauss and Newton's
  // approximation to the Hessian, less what comes from confusing distant values.
  struct Curvature {
    std::vector<Table> rows;
    std::vector<Table> columns;
  };
  Curvature curvature(const Table& coefficients) const;

  // Covariances over the prior: of the basis's means, and of what it shares with the scores.
  Table spread_of_means() const;
  Table spread_of_scores() const;

 private:
  // The basis under one member.
  struct Moments {
    Table covariance;
    Table scores;  // Its covariances with the standardised scores.
    Table floor;   // The identity, less the covariance of those scores.
  };
  struct Regression;
  struct Confusion;

  const Members& members_;
  std::vector<Moments> moments_;
  Table means_;      // A row for each member.
  Table distances_;  // Squared, between two members' means, in standard deviations; at most 1.
  double least_ = kNegligibleLoss;
};

}  // namespace sanov::design

#endif
