// A chain's flows fix the mean of anything of the form g(to) - g(from). What a feature has besides
// is its sum round each cycle.
#ifndef SANOV_CORE_CYCLES_H
#define SANOV_CORE_CYCLES_H

#include "face.h"

namespace sanov {

struct CycleFeatures {
  Matrix values;     // On every `stride`-th cell; zero on the spanning forest.
  Vector offset;     // The mean of `values` less that of the features.
  Matrix potential;  // g, with a row for each node.
};

CycleFeatures cycle_features(const Face& face, Index stride);

// The same problem with each component cut down to what the flows and the count leave open, for
// when that is so little that eliminating them afterwards would cancel its digits.
struct CycleFace {
  explicit CycleFace(const Face& original);

  // Converts a point of `face`, as in FlowSystem, to the one with the same tilt on the original.
  void restore(Vector& point) const;

  Face face;
  Matrix potential;
  Vector count;  // How much of column 0 each column gained.
};

}  // namespace sanov

#endif
