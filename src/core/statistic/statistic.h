// The function h of (6), where the core must evaluate it at points of its own choosing.
#ifndef SANOV_CORE_STATISTIC_H
#define SANOV_CORE_STATISTIC_H

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "../family/family.h"

namespace sanov {

struct Statistic {
  // Where the first two powers of `x - centre` stand among the components.
  struct Powers {
    double centre;
    std::size_t first;
    std::optional<std::size_t> second;
  };

  std::size_t size = 0;

  // Writes a column for each component at `count` points, which hold one variable after another.
  // No observation can lie where a value is not finite. A point that is only a `probe` may be so
  // far out that a user's function fails there, which then gives NaN and no error.
  std::function<void(const std::vector<double>& points, std::size_t count, bool probe, double* out)>
      values;

  // If components are differences of larger terms: writes the size of those at `x`, which sets the
  // rounding error.
  std::function<void(double x, double* out)> cancelled;

  std::vector<double> breaks;                  // Known jumps and corners.
  std::vector<std::vector<double>> landmarks;  // Of each region in which it turns.
  std::optional<Powers> powers;

  // A user's function may jump anywhere, and most likely at one of the numbers in its code.
  bool may_jump = false;
  std::vector<double> thresholds;
  bool is_thread_safe = true;
};

// The components of each part in turn.
Statistic join(const std::vector<Statistic>& parts);

// Powers of `x - centre`.
Statistic moments(std::vector<int> powers, double centre);

// Whether `x` lies in each interval (from, to].
Statistic shares(std::vector<double> from, std::vector<double> to);

// Linear combinations of a family's log densities at the `anchors`, each a vector of parameters.
// `coefficients` has one for each anchor, for one component after another.
Statistic log_ratios(FamilyPointer family, std::vector<std::vector<double>> anchors,
                     std::vector<double> coefficients);

}  // namespace sanov

#endif
