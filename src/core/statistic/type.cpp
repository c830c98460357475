#include "type.h"

#include <algorithm>
#include <cmath>

namespace sanov {

PointFinder::PointFinder(const VectorView& points) {
  constexpr double kShareOfSpacing = 1e-6;
  const Index size = points.size();
  for (Index i = 0; i < size; ++i) sorted_.push_back({points[i], 0, i});
  std::sort(sorted_.begin(), sorted_.end(),
            [](const Point& a, const Point& b) { return a.value < b.value; });
  for (Index i = 0; i < size; ++i) {
    const double value = sorted_[i].value;
    double spacing = kInfinity;
    if (i > 0) spacing = value - sorted_[i - 1].value;
    if (i + 1 < size) spacing = std::min(spacing, sorted_[i + 1].value - value);
    sorted_[i].tolerance = size > 1 ? kShareOfSpacing * spacing : kRounding * std::abs(value);
  }
  if (size > 1) {
    points_per_unit_ =
        static_cast<double>(size - 1) / (sorted_.back().value - sorted_.front().value);
  }
}

Index PointFinder::find(double value) const {
  if (sorted_.empty() || !std::isfinite(value)) return -1;
  const auto matches = [value](const Point& point) {
    return std::abs(value - point.value) <= point.tolerance;
  };
  // Most supports are evenly spaced, and then the position needs no search.
  const double guess = (value - sorted_.front().value) * points_per_unit_ + 0.5;
  if (guess >= 0 && guess < static_cast<double>(sorted_.size())) {
    const Point& point = sorted_[static_cast<std::size_t>(guess)];
    if (matches(point)) return point.position;
  }
  const auto above = std::partition_point(sorted_.begin(), sorted_.end(),
                                          [value](const Point& p) { return p.value < value; });
  if (above != sorted_.end() && matches(*above)) return above->position;
  if (above != sorted_.begin() && matches(*(above - 1))) return (above - 1)->position;
  return -1;
}

double relative_entropy(const Eigen::Ref<const Vector>& joint,
                        const Eigen::Ref<const Vector>& log_model, const Indices& row) {
  if (row.empty()) return 0;
  std::vector<long double> mass(*std::max_element(row.begin(), row.end()) + 1);
  // A vector is one long run, whose sum can stay in a register.
  for (Index i = 0; i < length(row);) {
    const Index own = row[i];
    long double run = 0;
    for (; i < length(row) && row[i] == own; ++i) run += joint[i];
    mass[own] += run;
  }
  long double sum = 0;
  for (Index i = 0; i < length(row); ++i) {
    if (joint[i] > 0) {
      sum += joint[i] * (std::log(joint[i] / static_cast<double>(mass[row[i]])) - log_model[i]);
    }
  }
  return static_cast<double>(sum);
}

}  // namespace sanov
