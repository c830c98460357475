// Values that lie whole numbers of steps apart, so that their sums do too.
#ifndef SANOV_CORE_SPACING_H
#define SANOV_CORE_SPACING_H

#include <utility>

#include "../kernel/base.h"

namespace sanov {

struct Spacing {
  double origin = 0;  // One of the values.
  double step = 0;    // The largest that serves, or 0 if none does or the values are all equal.

  // The first and the last total of `n` values from `lower` to `upper`, in steps from n * origin.
  // They are out of order if there is none.
  std::pair<double, double> steps_within(double lower, double upper, double n) const;
};

// Values farther out than this many steps do not count, as their digits may not show one.
constexpr double kFarthestSteps = 1e5;

Spacing spacing_of(const Eigen::Ref<const Vector>& values);

}  // namespace sanov

#endif
