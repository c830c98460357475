#include "spacing.h"

#include <cmath>

namespace sanov {
namespace {

// The least distance between two values holds no more steps than this.
constexpr double kMostDivisions = 1000;

// A distance is a whole number of steps to within this share of a step.
constexpr double kOnStep = 1e-7;

// The least whole number that makes `ratio` whole, by its continued fraction, or else one that is
// more than kMostDivisions.
double denominator(double ratio) {
  double before = 0;
  double current = 1;
  for (double rest = ratio; current <= kMostDivisions;) {
    if (std::abs(ratio * current - std::round(ratio * current)) < kOnStep) break;
    rest = 1 / (rest - std::floor(rest));
    before = std::exchange(current, std::floor(rest) * current + before);
  }
  return current;
}

}  // namespace

std::pair<double, double> Spacing::steps_within(double lower, double upper, double n) const {
  const auto steps = [&](double total, double sign) {
    const double slack = kOnStep + kRounding * (std::abs(total) + n * std::abs(origin)) / step;
    return sign * std::floor(sign * (total - n * origin) / step + slack);
  };
  return {std::isinf(lower) ? lower : steps(lower, -1),
          std::isinf(upper) ? upper : steps(upper, 1)};
}

Spacing spacing_of(const Eigen::Ref<const Vector>& values) {
  Index nearest = 0;
  const double size = values.cwiseAbs().minCoeff(&nearest);
  const double origin = values[nearest];
  const auto distances = (values.array() - origin).abs();
  const double least = (distances > kAgreement * size).select(distances, kInfinity).minCoeff();
  if (least == kInfinity) return {origin, 0};
  double divisions = 1;
  for (Index i = 0; i < values.size() && divisions <= kMostDivisions; ++i) {
    const double steps = distances[i] / least * divisions;
    if (steps < kFarthestSteps * divisions) divisions *= denominator(steps);
  }
  return {origin, divisions <= kMostDivisions ? least / divisions : 0};
}

}  // namespace sanov
