#include "near_normal.h"

#include <array>
#include <cmath>

namespace sanov {
namespace {

// Of the third, the fourth and the fifth standardised cumulant.
constexpr std::array<double, 3> kGreatestCumulants{0.3, 0.3, 0.5};

}  // namespace

std::optional<std::vector<double>> near_normal_quantiles(const std::vector<double>& values,
                                                         const std::vector<double>& weights,
                                                         const std::vector<double>& scores) {
  // From one node, so that a value near 1e9 keeps its small spread.
  double shift = 0;
  for (std::size_t i = 0; i < values.size(); ++i) shift += weights[i] * (values[i] - values[0]);
  std::array<double, 4> moments{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double gap = values[i] - values[0] - shift;
    double power = weights[i] * gap;
    for (double& moment : moments) moment += power *= gap;
  }
  const double sd = std::sqrt(moments[0]);
  const double third = moments[1] / (moments[0] * sd);
  const double fourth = moments[2] / (moments[0] * moments[0]) - 3;
  const double fifth = moments[3] / (moments[0] * moments[0] * sd) - 10 * third;
  if (!(std::abs(third) < kGreatestCumulants[0] && std::abs(fourth) < kGreatestCumulants[1] &&
        std::abs(fifth) < kGreatestCumulants[2]))
    return {};
  std::vector<double> quantiles = scores;
  for (double& z : quantiles) {
    const double s = z * z;
    z += third * (s - 1) / 6 + z * (fourth * (s - 3) / 24 - third * third * (2 * s - 5) / 36) +
         fifth * (s * (s - 6) + 3) / 120 - third * fourth * (s * (s - 5) + 2) / 24 +
         third * third * third * (s * (12 * s - 53) + 17) / 324;
    z = values[0] + (shift + sd * z);
  }
  return quantiles;
}

}  // namespace sanov
