#include "scan.h"

#include <algorithm>
#include <cmath>

#include "../family/special.h"

namespace sanov {
namespace {

constexpr int kStepsPerDecade = 2;
constexpr double kTails[] = {1e-12, 1e-6, 1e-2, 0.5};

}  // namespace

std::vector<double> scan_points(Interval range, double centre, double unit, int decades) {
  std::vector<double> points{centre};
  const int steps = kStepsPerDecade * decades;
  for (int step = -steps; step <= steps; ++step) {
    const double offset = unit * std::pow(10.0, static_cast<double>(step) / kStepsPerDecade);
    points.insert(points.end(),
                  {centre - offset, centre + offset, range.lower + offset, range.upper - offset});
    points.push_back(range.lower + (range.upper - range.lower) * (step + steps) / (2 * steps));
  }
  return points;
}

std::vector<double> points_around(double centre, double unit, int decades, int steps_per_decade) {
  const std::size_t steps = static_cast<std::size_t>(decades) * steps_per_decade;
  const double factor = std::pow(10.0, 1.0 / steps_per_decade);
  std::vector<double> points(2 * steps);
  for (std::size_t step = 0; step < steps; ++step, unit *= factor) {
    points[steps - 1 - step] = centre - unit;
    points[steps + step] = centre + unit;
  }
  return points;
}

std::vector<double> scanned_landmarks(const std::vector<double>& points,
                                      const std::vector<double>& log_values) {
  const std::size_t last = points.size() - 1;
  const auto before = [&](std::size_t i) { return points[i > 0 ? i - 1 : 0]; };
  const auto after = [&](std::size_t i) { return points[std::min(i + 1, last)]; };
  std::vector<double> mass(points.size());
  for (std::size_t i = 0; i <= last; ++i) {
    mass[i] = log_values[i] + std::log(after(i) - before(i));
    if (!std::isfinite(mass[i])) mass[i] = -kEndless;
  }
  const double top = *std::max_element(mass.begin(), mass.end());
  if (top == -kEndless) return {points.front(), points.back()};
  double total = 0;
  for (double& value : mass) total += value = std::exp(value - top);

  std::vector<double> landmarks;
  for (const double tail : kTails) {
    std::size_t low = 0;
    for (double sum = mass[low]; sum < tail * total;) sum += mass[++low];
    std::size_t high = last;
    for (double sum = mass[high]; sum < tail * total;) sum += mass[--high];
    landmarks.insert(landmarks.end(), {before(low), after(high)});
  }
  std::sort(landmarks.begin(), landmarks.end());
  landmarks.erase(std::unique(landmarks.begin(), landmarks.end()), landmarks.end());
  return landmarks;
}

}  // namespace sanov
