#include "chain_sketch.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace sanov::chain {
namespace {

// The points reach kReach scales from the centre, and crowd towards it. Each is paired with
// kPartners of them.
constexpr std::size_t kPoints = 32;
constexpr std::size_t kPartners = 7;
constexpr std::size_t kProbes = kPoints * kPartners;
constexpr double kReach = 12;

// A function is in a span if it is this close, relative to its variation and to its size.
constexpr double kDependence = 1e-7;
constexpr double kRoundingError = 1e-13;

// A sum that follows from others may differ by this much, relative to its size.
constexpr double kConsistency = 1e-6;

std::size_t probe_from(std::size_t probe) { return probe / kPartners; }

// The point itself, its neighbour, and others from all over.
std::size_t probe_to(std::size_t probe) {
  const std::size_t k = probe % kPartners;
  return (k < 2 ? probe_from(probe) + k : probe_from(probe) * (2 * k + 1) + k * k) % kPoints;
}

double mean_product(const double* a, const double* b) {
  return std::inner_product(a, a + kProbes, b, 0.0) / kProbes;
}

double size_of(const double* values) { return std::sqrt(mean_product(values, values)); }

}  // namespace

KnownSums::KnownSums(const Sketch& sketch, const Support& support, Spread spread, bool trusts_ends)
    : sketch_(sketch),
      has_ends_(sketch.unknown_ends == 0 && (trusts_ends || !sketch.has_rounded_ends)) {
  lay_steps(support, spread);
  const Doubles values = sketch.statistic.values(steps_);
  for (std::size_t j = 0; j < sketch.statistic.size; ++j)
    add_component(j, &values[j * steps_.size()]);
}

// The probes, and then a step from the middle point to each point and to each end.
void KnownSums::lay_steps(const Support& support, Spread spread) {
  const auto limit = [&](double end) {
    return std::asinh(std::clamp((end - spread.centre) / spread.scale, -kReach, kReach));
  };
  const double lowest = limit(support.lower);
  const double width = limit(support.upper) - lowest;
  Doubles points(kPoints);
  for (std::size_t i = 0; i < kPoints; ++i) {
    // Uneven, so that no symmetry passes for an identity.
    const auto place = static_cast<double>(i);
    const double share = (place + 0.5 + 0.4 * std::sin(place * place + 1)) / kPoints;
    points[i] = spread.centre + spread.scale * std::sinh(lowest + width * share);
  }
  for (std::size_t k = 0; k < kProbes; ++k) steps_.add(points[probe_from(k)], points[probe_to(k)]);
  for (const double point : points) steps_.add(points[kPoints / 2], point);
  for (std::size_t i = 0; has_ends_ && i < sketch_.ends.size(); ++i)
    steps_.add(points[kPoints / 2], sketch_.ends[i]);
}

// If f is g(to) - forget * g(from) plus a constant, then f(middle, x) serves as g(x).
KnownSums::Remainder KnownSums::remainder(const double* values) const {
  const double* g = values + kProbes;
  const double constant = g[kPoints / 2];
  Remainder left{Doubles(values, values + kProbes), sketch_.n * constant, 0,
                 Doubles(sketch_.statistic.size)};
  for (std::size_t k = 0; k < kProbes; ++k) {
    left.values[k] -=
        has_ends_ ? g[probe_to(k)] - sketch_.forget * (g[probe_from(k)] - constant) : constant;
  }
  for (std::size_t i = 0; has_ends_ && i < sketch_.ends.size(); ++i) {
    left.sum += sketch_.net[i] * (g[kPoints + i] - constant);
  }
  left.noise = kDependence * size_of(left.values.data()) + kRoundingError * size_of(values);
  for (int pass = 0; pass < 2; ++pass) {
    for (const Remainder& unit : basis_) {
      const double overlap = mean_product(left.values.data(), unit.values.data());
      for (std::size_t k = 0; k < kProbes; ++k) left.values[k] -= overlap * unit.values[k];
      for (std::size_t j = 0; j < unit.coefficients.size(); ++j)
        left.coefficients[j] -= overlap * unit.coefficients[j];
      left.sum += overlap * unit.sum;
    }
  }
  return left;
}

std::optional<double> KnownSums::sum(const double* values) const {
  const Remainder left = remainder(values);
  // A log density is only wanted to kDependence, however little it varies.
  const bool is_spanned = size_of(left.values.data()) <= left.noise + kDependence;
  if (is_spanned && std::isfinite(left.sum + left.noise)) return left.sum;
  return std::nullopt;
}

void KnownSums::add_component(std::size_t j, const double* values) {
  const double lower = sketch_.lower[j];
  const double upper = sketch_.upper[j];
  if (std::isinf(lower) && std::isinf(upper)) return;
  const bool is_whole =
      std::all_of(values, values + kProbes, [](double x) { return x == std::round(x); });
  Doubles deviations(values, values + kProbes);
  const double typical = values[kProbes + kPoints / 2];
  for (double& value : deviations) value -= typical;
  const double variation = size_of(deviations.data());
  Doubles coefficients(sketch_.statistic.size);
  coefficients[j] = variation > 0 && std::isfinite(variation) ? 1 / variation : 1;

  // A component that is constant at the probes may yet vary where they do not look.
  if (lower == upper && variation > 0 && std::isfinite(variation)) {
    Remainder left = remainder(values);
    const double size = size_of(left.values.data());
    const double miss = sketch_.n * lower - left.sum;
    if (size > left.noise) {
      left.coefficients[j] = 1;
      for (double& value : left.values) value /= size;
      for (double& value : left.coefficients) value /= size;
      left.sum = miss / size;
      coefficients = left.coefficients;
      basis_.push_back(std::move(left));
    } else if (sketch_.has_rounded_ends ||
               std::abs(miss) <= kConsistency * sketch_.n * size_of(values)) {
      return;
    }
  }
  double offset = coefficients[j] * std::clamp(typical, lower, upper);
  const double least = lower == upper ? 0 : coefficients[j] * lower - offset;
  const double most = lower == upper ? 0 : coefficients[j] * upper - offset;
  for (std::size_t k = 0; k < j; ++k)
    offset += coefficients[k] == 0 ? 0 : coefficients[k] * sketch_.lower[k];
  columns_.push_back({j, std::move(coefficients), offset, least, most, is_whole});
}

StepStatistic column_statistic(const Sketch& sketch,
                               const std::vector<KnownSums::Column>& columns) {
  StepStatistic mixed = sketch.statistic;
  mixed.size = columns.size();
  mixed.values = [&sketch, columns](const Steps& steps) {
    const Doubles values = sketch.statistic.values(steps);
    const std::size_t size = steps.size();
    Doubles sums(columns.size() * size);
    for (std::size_t c = 0; c < columns.size(); ++c) {
      double* sum = &sums[c * size];
      std::fill_n(sum, size, -columns[c].offset);
      for (std::size_t j = 0; j <= columns[c].component; ++j) {
        const double coefficient = columns[c].coefficients[j];
        for (std::size_t i = 0; coefficient != 0 && i < size; ++i)
          sum[i] += coefficient * values[j * size + i];
      }
    }
    return sums;
  };
  return mixed;
}

}  // namespace sanov::chain
