#include "points.h"

#include <algorithm>
#include <cmath>

#include "special.h"

namespace sanov {

double next_point(double x, Side side, const Support& support) {
  const std::vector<double>& points = support.points;
  if (side == Side::kLower) {
    if (x <= support.lower) return -kEndless;
    if (points.empty()) return std::min(std::ceil(x) - 1, support.upper);
    return *(std::lower_bound(points.begin(), points.end(), x) - 1);
  }
  if (x >= support.upper) return kEndless;
  if (points.empty()) return std::max(std::floor(x) + 1, support.lower);
  return *std::upper_bound(points.begin(), points.end(), x);
}

double point_from(double x, Side side, const Support& support, double slack) {
  constexpr double kShareOfSpacing = 1e-6;
  const double ahead = next_point(x, side, support);
  const double behind = next_point(ahead, opposite(side), support);
  const double spacing = std::min(std::abs(next_point(behind, opposite(side), support) - behind),
                                  std::abs(ahead - behind));
  const double tolerance = slack + kShareOfSpacing * (std::isfinite(spacing) ? spacing : 1);
  return std::abs(behind - x) <= tolerance ? behind : ahead;
}

}  // namespace sanov
