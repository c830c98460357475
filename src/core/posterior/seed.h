// A guess at a peak of a line and of the lines within it, from a mode or from neighbouring lines.
#ifndef SANOV_CORE_SEED_H
#define SANOV_CORE_SEED_H

#include <array>
#include <vector>

#include "mode.h"
#include "stretch.h"

namespace sanov::integration {

constexpr int kMostLevels = 3;

// A normal distribution. Its axes are the levels of the nested lines, the outermost first, of which
// a line uses its own and those after it.
struct Seed {
  std::array<double, kMostLevels> centre{};
  std::array<std::array<double, kMostLevels>, kMostLevels> root{};  // Lower triangular.

  Stretch stretch(int level) const { return {centre[level], root[level][level]}; }
  Seed given(int level, double z) const;
};

using Seeds = std::vector<Seed>;

// `axes` has the axis of the box for each level.
Seed seed_of(const Mode& mode, const Indices& axes);

// Adds it unless it repeats one of `seeds` from `level` to `levels`.
void add_seed(Seeds& seeds, const Seed& seed, int level, int levels);

// An inner line that has been integrated, and the peaks that it had.
struct Neighbour {
  double z;
  const Seeds* seeds;
};

// The seeds for a new line of `level` at `z`, by extrapolation from the nearest of its
// `neighbours`.
Seeds continue_seeds(const std::vector<Neighbour>& neighbours, double z, int level, int levels);

}  // namespace sanov::integration

#endif
