// Under some families a sample's mean, or its mean and variance, have a distribution in closed
// form. The likelihood is then exact at every size, and a projection only gives the divergence.
#ifndef SANOV_CORE_MOMENT_LAW_H
#define SANOV_CORE_MOMENT_LAW_H

#include <optional>
#include <utility>

#include "node_problem.h"
#include "term.h"

namespace sanov {

class MomentLaw {
 public:
  // If the family has one, and the sums say just that much. They are read at these `points`.
  static std::optional<MomentLaw> of_sums(const FamilyPointer& family, const Sums& sums,
                                          const std::vector<double>& points);

  // For a variance alone, with n in its denominator. Any discrete family has one for no variance.
  static std::optional<MomentLaw> of_variance(const FamilyPointer& family, double n,
                                              Interval variance);

  // A projection's outcome at `theta`, with the log term that makes its likelihood exact.
  Outcome complete(Outcome outcome, const double* theta) const;

 private:
  // One draw from a family is known to lie in an interval, which may have no width.
  class Draw {
   public:
    Draw(FamilyPointer family, Interval value);
    double log_likelihood(const double* theta) const;

   private:
    FamilyPointer family_;
    Interval value_;
    LogDensity density_;  // At the interval's ends and middle.
  };

  MomentLaw(FamilyPointer family, double n) : family_(std::move(family)), n_(n) {}
  void add_variance(Interval variance);
  double log_all_equal(const double* theta) const;

  FamilyPointer family_;
  double n_;
  std::optional<Draw> sum_;
  std::optional<Draw> squares_;  // About the sample's own mean.
  double log_slope_ = 0;         // Of the component whose sum is exact, against x.
};

}  // namespace sanov

#endif
