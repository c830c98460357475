#include "seed.h"

#include <algorithm>
#include <cmath>

namespace sanov::integration {
namespace {

// Seeds are the same if their centres are within this many widths, and their widths this ratio.
constexpr double kSameDistance = 1.5;
constexpr double kSameRatio = 2;

// Extrapolation is by a parabola. It would magnify the errors of neighbours that are closer to each
// other than this share of their distance.
constexpr std::size_t kNeighbours = 3;
constexpr double kLeastSeparation = 0.25;

// The most that it may change a centre, in logits, and the log of a width.
constexpr double kLongestShift = 4;
constexpr double kGreatestWidening = 1.5;

}  // namespace

Seed Seed::given(int level, double z) const {
  Seed seed = *this;
  const double score = (z - centre[level]) / root[level][level];
  for (int i = level + 1; i < kMostLevels; ++i) {
    seed.centre[i] += std::clamp(root[i][level] * score, -kLongestShift, kLongestShift);
  }
  return seed;
}

Seed seed_of(const Mode& mode, const Indices& axes) {
  const Index size = length(axes);
  Square root(size);
  for (Index i = 0; i < size; ++i) {
    for (Index j = 0; j < size; ++j) root(i, j) = mode.root(axes[i], j);
  }
  root = root.triangular();
  Seed seed;
  for (Index i = 0; i < size; ++i) {
    seed.centre[i] = mode.z[axes[i]];
    for (Index j = 0; j <= i; ++j) seed.root[i][j] = root(i, j);
  }
  return seed;
}

void add_seed(Seeds& seeds, const Seed& seed, int level, int levels) {
  const auto is_same = [&](Seed other) {
    for (int i = level; i < levels; ++i) {
      const double ratio = seed.root[i][i] / other.root[i][i];
      if (ratio > kSameRatio || ratio < 1 / kSameRatio ||
          std::abs(seed.centre[i] - other.centre[i]) > kSameDistance * other.root[i][i]) {
        return false;
      }
      other = other.given(i, seed.centre[i]);
    }
    return true;
  };
  if (std::none_of(seeds.begin(), seeds.end(), is_same)) seeds.push_back(seed);
}

Seeds continue_seeds(const std::vector<Neighbour>& neighbours, double z, int level, int levels) {
  std::array<const Neighbour*, kNeighbours> chosen{};
  std::size_t count = 0;
  for (; count < kNeighbours; ++count) {
    double least = kInfinity;
    for (const Neighbour& candidate : neighbours) {
      const double distance = std::abs(candidate.z - z);
      const auto is_unsuited = [&](const Neighbour* other) {
        return other->seeds->size() != candidate.seeds->size() ||
               std::abs(other->z - candidate.z) <= kLeastSeparation * distance;
      };
      // A line that is tried again must not learn from its own first try.
      if (distance > 0 && distance < least &&
          std::none_of(chosen.begin(), chosen.begin() + count, is_unsuited)) {
        chosen[count] = &candidate;
        least = distance;
      }
    }
    if (least == kInfinity) break;
  }
  if (count == 0) return {};

  Seeds seeds = *chosen[0]->seeds;
  for (std::size_t rank = 0; rank < seeds.size(); ++rank) {
    Seed& seed = seeds[rank];
    for (int i = level; i < levels; ++i) {
      double shift = 0;
      double growth = 0;
      for (std::size_t k = 1; k < count; ++k) {
        double weight = 1;
        for (std::size_t j = 0; j < count; ++j) {
          if (j != k) weight *= (z - chosen[j]->z) / (chosen[k]->z - chosen[j]->z);
        }
        const Seed& other = (*chosen[k]->seeds)[rank];
        shift += weight * (other.centre[i] - seed.centre[i]);
        growth += weight * std::log(other.root[i][i] / seed.root[i][i]);
      }
      seed.centre[i] += std::clamp(shift, -kLongestShift, kLongestShift);
      const double factor = std::exp(std::clamp(growth, -kGreatestWidening, kGreatestWidening));
      for (int j = i; j < levels; ++j) seed.root[j][i] *= factor;
    }
  }
  // The neighbour on the other side may have peaks that the nearest lacks.
  const Neighbour* opposite = nullptr;
  for (const Neighbour& candidate : neighbours) {
    if ((candidate.z > z) == (chosen[0]->z > z)) continue;
    if (opposite == nullptr || std::abs(candidate.z - z) < std::abs(opposite->z - z)) {
      opposite = &candidate;
    }
  }
  if (opposite != nullptr && opposite->seeds->size() > seeds.size()) {
    for (const Seed& seed : *opposite->seeds) add_seed(seeds, seed, level, levels);
  }
  return seeds;
}

}  // namespace sanov::integration
