// The tails of several variables in which a statistic outgrows the density: see tails.h. The sums
// bound no single variable, so each such tail ends where a sample of the model would hardly go.
#ifndef SANOV_CORE_REGION_TAILS_H
#define SANOV_CORE_REGION_TAILS_H

#include <cstddef>
#include <vector>

#include "sums.h"
#include "user_model.h"

namespace sanov {

class RegionTails {
 public:
  // `centre` has a typical value of each variable, under the parameters `reference`.
  RegionTails(const UserModel& model, const Sums& sums, const double* reference,
              const std::vector<double>& centre);

  bool has_cuts() const { return !cuts_.empty(); }

  // Moves every cut farther out, where the sums cannot be met within them.
  void widen();

  // Narrows the ranges of the model's `variables`.
  void cut(const double* theta, std::vector<Variable>& variables) const;

 private:
  struct Cut {
    std::size_t variable;
    Side side;
    FamilyPointer marginal;
  };

  std::vector<Cut> cuts_;
  double n_;
  double widening_ = 1;
};

}  // namespace sanov

#endif
