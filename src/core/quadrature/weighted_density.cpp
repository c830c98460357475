#include "weighted_density.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "../family/special.h"
#include "region.h"

namespace sanov {
namespace {

using Doubles = std::vector<double>;

// Where the normalised density is below this, the statistic may overflow, and only a tilt needs it.
constexpr double kLogNegligible = -200;

// A component's scale is the distance between these tails.
constexpr double kTail = 0.05;

// Off the median, where symmetry could make a product of the variables vanish along a line.
constexpr double kCentralShare = 0.6;

// The finite values in increasing order, each with its mass.
class Distribution {
 public:
  Distribution(const double* values, const Doubles& masses) {
    for (std::size_t i = 0; i < masses.size(); ++i) {
      if (std::isfinite(values[i])) sorted_.emplace_back(values[i], masses[i]);
    }
    std::sort(sorted_.begin(), sorted_.end());
  }

  double quantile(double share) const {
    for (const auto& [value, mass] : sorted_) {
      share -= mass;
      if (share <= 0) return value;
    }
    return sorted_.empty() ? 0 : sorted_.back().first;
  }

 private:
  std::vector<std::pair<double, double>> sorted_;
};

}  // namespace

// Origins lie below the bulk, so that the two sides of a jump differ in their squares. They differ
// between components, or the shares of a partition would have the same sum of squares everywhere.
WeightedDensity::WeightedDensity(std::shared_ptr<Normaliser> normaliser, Sums sums,
                                 const double* reference)
    : normaliser_(std::move(normaliser)), sums_(std::move(sums)) {
  const WeightedPoints nodes = nodes_of(normaliser_->integral(reference), normaliser_->order());
  const std::size_t count = nodes.masses.size();
  const std::size_t size = sums_.statistic.size;
  if (count == 0) return;
  Doubles points;
  for (const Doubles& column : nodes.points) {
    centre_.push_back(Distribution(column.data(), nodes.masses).quantile(kCentralShare));
    points.insert(points.end(), column.begin(), column.end());
  }
  if (size == 0) return;
  Doubles values(count * size);
  sums_.statistic.values(points, count, false, values.data());
  for (std::size_t j = 0; j < size; ++j) {
    const Distribution own(&values[j * count], nodes.masses);
    const double low = own.quantile(kTail);
    double scale = own.quantile(1 - kTail) - low;
    if (scale == 0) scale = own.quantile(kEndless) - own.quantile(0);
    scales_.push_back(scale > 0 ? scale : 1);
    origins_.push_back(low - scale * static_cast<double>(j + 1) / static_cast<double>(size));
  }
}

void WeightedDensity::log_values(const double* theta, const Doubles& multipliers,
                                 const Doubles& points, std::size_t count, double* out) {
  const double total = normaliser_->integral(theta).line.log_total();
  normaliser_->model().log_kernel(theta, points, count, true, out);
  std::vector<std::size_t> near;
  std::vector<std::size_t> remote;
  for (std::size_t i = 0; i < count && !scales_.empty(); ++i) {
    if (std::isfinite(out[i])) (out[i] - total > kLogNegligible ? near : remote).push_back(i);
  }
  weigh(multipliers, points, near, false, out);
  if (!multipliers.empty()) weigh(multipliers, points, remote, true, out);
}

void WeightedDensity::weigh(const Doubles& multipliers, const Doubles& points,
                            const std::vector<std::size_t>& rows, bool is_remote,
                            double* out) const {
  if (rows.empty()) return;
  const std::size_t count = points.size() / centre_.size();
  Doubles kept;
  for (std::size_t first = 0; first < points.size(); first += count) {
    for (const std::size_t row : rows) kept.push_back(points[first + row]);
  }
  Doubles values(rows.size() * scales_.size());
  sums_.statistic.values(kept, rows.size(), is_remote, values.data());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    double factor = 1;
    double tilt = 0;
    for (std::size_t j = 0; j < scales_.size(); ++j) {
      const double excess = values[j * rows.size() + i] - origins_[j];
      factor += excess * excess / (scales_[j] * scales_[j]);
      if (!multipliers.empty()) tilt += multipliers[j] * excess;
    }
    out[rows[i]] += std::isfinite(factor) ? tilt + std::log(factor) : std::log(0.0);
  }
}

}  // namespace sanov
