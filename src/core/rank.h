// Finds the components that repeat what the others, or a chain's flows, already say.
#ifndef SANOV_CORE_RANK_H
#define SANOV_CORE_RANK_H

#include "face.h"

namespace sanov {

// The features less their part of the form g(to) - g(from), whose mean the flows fix.
struct CycleFeatures {
  Matrix values;     // On every `stride`-th cell; zero on the spanning forest.
  Vector offset;     // The mean of `values` less that of the features.
  Vector magnitude;  // The largest g, by column.
};

CycleFeatures cycle_features(const Face& face, Index stride);

struct Redundancy {
  std::vector<Column> columns;  // Those to keep, with the bounds of parallel ones merged in.
  bool count_follows = false;
  bool contradicts = false;  // A dropped column disagrees with the rest.
};

Redundancy find_redundancy(const Face& face);

}  // namespace sanov

#endif
