#include "shared_prior.h"

#include <array>
#include <cmath>
#include <utility>

#include "../family/special.h"

namespace sanov {
namespace {

constexpr double kLeastSpread = 1e-4;
constexpr double kGreatestSpread = 2;

// Of the differences in the Jacobian. A smaller one would lose a tiny spread in rounding.
constexpr double kCoordinateStep = 1e-3;

// The logs of the median and of the IQR.
std::array<double, 2> log_figures(const Family& family, const double* theta) {
  const double iqr = family.quantile(-2 * kLogTwo, theta, Side::kUpper) -
                     family.quantile(-2 * kLogTwo, theta, Side::kLower);
  return {std::log(family.quantile(-kLogTwo, theta, Side::kLower)), std::log(iqr)};
}

}  // namespace

double shared_log_prior(const Family& family, const ParameterMap& map, double* theta) {
  const std::array<double, 2> here = log_figures(family, theta);
  if (!std::isfinite(here[0] + here[1])) return -kInfinity;
  const double spread = std::exp(here[1] - here[0]);
  std::array<std::array<double, 2>, 2> slopes{{{1, 0}, {0, 1}}};
  std::size_t count = 0;
  for (const ParameterRange& range : map.ranges) {
    if (!range.may_be_improper()) continue;
    double& value = theta[range.parameter];
    // A normal's median may be far nearer to zero than its SD.
    const double step =
        kCoordinateStep * (range.is_line() ? theta[range.unit] / std::max(spread, 1.0) : 1);
    const double kept =
        std::exchange(value, range.is_line() ? value + step : value * std::exp(step));
    const std::array<double, 2> there = log_figures(family, theta);
    value = kept;
    slopes.at(count++) = {(there[0] - here[0]) / step, (there[1] - here[1]) / step};
  }
  double log_density =
      std::log(std::abs(slopes[0][0] * slopes[1][1] - slopes[0][1] * slopes[1][0]));
  if (count == 2) {
    log_density -= std::log1p(kLeastSpread / spread) +
                   std::log1p(std::pow(spread / kGreatestSpread, 3)) +
                   std::log(std::log(kGreatestSpread / kLeastSpread));
  }
  if (!std::isfinite(log_density)) return -kInfinity;
  return log_density;
}

}  // namespace sanov
