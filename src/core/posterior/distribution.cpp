#include "distribution.h"

#include <algorithm>
#include <cmath>

#include "interpolant.h"

namespace sanov::integration {
namespace {

using Row = Distribution::Row;

// A mixture's interval is halved until its cubic predicts the middle this well. The two halves,
// which are kept, are about 16 times better. In the tails the tolerance shrinks, down to the second
// share.
constexpr double kTolerance = 4e-4;
constexpr double kTailShare = 2e-3;
constexpr double kGreatestMass = 0.4;
constexpr int kMostHalvings = 60;

// A cubic rises all the way if its slopes are at most three times the chord's.
constexpr double kSteepestSlope = 3;

constexpr double kLeastMass = 1e-200;  // Whose reciprocal is still far from overflow.

constexpr int kNewtonSteps = 30;
constexpr double kNewtonTolerance = 1e-7;

// Rises from 0 to 1 between two rows.
class Cubic {
 public:
  Cubic(const Row& left, const Row& right) {
    const double mass = right.below - left.below;
    const double scale = mass > kLeastMass ? (right.z - left.z) / mass : 0;
    first_ = std::min(left.density * scale, kSteepestSlope);
    const double last = std::min(right.density * scale, kSteepestSlope);
    second_ = 3 - 2 * first_ - last;
    third_ = first_ + last - 2;
  }

  double value(double x) const { return x * (first_ + x * (second_ + x * third_)); }
  double slope(double x) const { return first_ + x * (2 * second_ + 3 * x * third_); }

 private:
  double first_;
  double second_;
  double third_;
};

Row between(const Row& left, const Row& right, double z) {
  const Cubic cubic(left, right);
  const double per_gap = 1 / (right.z - left.z);
  const double x = (z - left.z) * per_gap;
  const double mass = right.below - left.below;
  return {z, left.below + mass * cubic.value(x), mass * cubic.slope(x) * per_gap};
}

// The mean over an interval of a density whose log goes from `from` to `to`, where the density is
// `first` and `last`, and lies `bulge` above its chord in the middle.
double mean_density(double from, double to, double first, double last, double bulge) {
  const double rise = to - from;
  if (!std::isfinite(rise)) return (first + last) / 2;
  const double straight = std::abs(rise) > kAgreement ? (last - first) / rise : first;
  // The series for the mean of exp(4 bulge x (1 - x)), weighted by the slope.
  const double flat = bulge * (2.0 / 3) / (1 + rise * rise / 60);
  return straight * (1 + flat * (1 + 0.6 * flat));
}

}  // namespace

Distribution::Distribution(const Stretch& stretch, const Reals& t, const Reals& log_density) {
  const Interpolant interpolant(t, log_density);
  rows_.reserve(2 * t.size());
  double previous = log_density[0];
  double previous_density = std::exp(previous);
  const double first = stretch.z(t[0]);
  rows_.push_back({first, 0, previous_density / stretch.slope(first)});
  for (Index k = 0; k + 1 < length(t); ++k) {
    const double half = (t[k + 1] - t[k]) / 2;
    const bool is_usable = interpolant.error(k) < kUsableError;
    const double middle =
        is_usable ? interpolant.at(k, t[k] + half) : (previous + log_density[k + 1]) / 2;
    for (const double end : {1, 2}) {
      const double next = end == 1 ? middle : log_density[k + 1];
      const double density = std::exp(next);
      const double bulge =
          is_usable ? interpolant.at(k, t[k] + (end - 0.5) * half) - (previous + next) / 2 : 0;
      const double mass = half * mean_density(previous, next, previous_density, density, bulge);
      const double z = stretch.z(t[k] + end * half);
      rows_.push_back({z, rows_.back().below + mass, density / stretch.slope(z)});
      previous = next;
      previous_density = density;
    }
  }
  normalise();
}

Distribution::Distribution(const std::vector<Part>& parts) {
  if (parts.size() == 1 && parts[0].shift == 0 && parts[0].factor == 1) {
    rows_ = parts[0].source->rows_;
    return;
  }
  struct Span {
    double lower;
    double upper;
  };
  std::vector<Span> spans;
  spans.reserve(parts.size());
  Row first{kInfinity, 0, 0};
  Row last{-kInfinity, 0, 0};
  for (const Part& part : parts) {
    spans.push_back({part.shift + part.factor * part.source->rows_.front().z,
                     part.shift + part.factor * part.source->rows_.back().z});
    first.z = std::min(first.z, spans.back().lower);
    last.z = std::max(last.z, spans.back().upper);
    last.below += part.weight;
  }
  const auto sum_at = [&](double z) {
    Row sum{z, 0, 0};
    for (std::size_t i = 0; i < parts.size(); ++i) {
      if (z <= spans[i].lower) continue;
      const Part& part = parts[i];
      if (z >= spans[i].upper) {
        sum.below += part.weight;
        continue;
      }
      const double per_factor = 1 / part.factor;
      const Row row = part.source->at((z - part.shift) * per_factor);
      sum.below += part.weight * row.below;
      sum.density += part.weight * row.density * per_factor;
    }
    return sum;
  };

  const double total = last.below;
  const double least_gap = std::ldexp(last.z - first.z, -kMostHalvings);
  rows_.push_back(first);
  for (std::vector<Row> ahead{last}; !ahead.empty();) {
    const Row left = rows_.back();
    const Row right = ahead.back();
    const double gap = right.z - left.z;
    const double mass = (right.below - left.below) / total;
    const double share = std::min(right.below, total - left.below) / total;
    const double tolerance = kTolerance * (std::sqrt(std::max(share, 0.0)) + kTailShare);
    const double z = left.z + gap / 2;
    if (mass > kTolerance * kTailShare && gap > least_gap && z > left.z && z < right.z) {
      const Row middle = sum_at(z);
      const Row expected = between(left, right, z);
      const double error = std::abs(middle.below - expected.below) +
                           std::abs(middle.density - expected.density) * gap / 8;
      if (mass > kGreatestMass || error > tolerance * total) {
        ahead.push_back(middle);
        continue;
      }
      rows_.push_back(middle);
    }
    rows_.push_back(right);
    ahead.pop_back();
  }
  normalise();
}

void Distribution::normalise() {
  const double total = rows_.back().below;
  double highest = 0;
  for (Row& row : rows_) {
    row.below = highest = std::clamp(row.below / total, highest, 1.0);
    row.density /= total;
  }
}

Row Distribution::at(double z) const {
  // A search without branches, since a mixture's calls are unpredictable.
  const Row* left = rows_.data();
  for (std::size_t count = rows_.size() - 1; count > 1; count -= count / 2) {
    left += left[count / 2].z <= z ? count / 2 : 0;
  }
  if (z >= left[1].z) return left[1];
  return z > left->z ? between(*left, left[1], z) : *left;
}

double Distribution::quantile(double probability) const {
  const auto right = std::partition_point(rows_.begin() + 1, rows_.end() - 1, [&](const Row& row) {
    return row.below < probability || row.below == 0;
  });
  const Row& left = right[-1];
  const Cubic cubic(left, *right);
  const double wanted =
      std::clamp((probability - left.below) / (right->below - left.below), 0.0, 1.0);
  double lower = 0;
  double upper = 1;
  double x = wanted;
  for (int step = 0; step < kNewtonSteps; ++step) {
    const double excess = cubic.value(x) - wanted;
    if (std::abs(excess) < kNewtonTolerance) break;
    (excess > 0 ? upper : lower) = x;
    x -= excess / cubic.slope(x);
    if (!(x > lower && x < upper)) x = (lower + upper) / 2;
  }
  return left.z + x * (right->z - left.z);
}

double Distribution::greatest_density() const {
  double greatest = 0;
  for (const Row& row : rows_) greatest = std::max(greatest, row.density);
  return greatest;
}

}  // namespace sanov::integration
