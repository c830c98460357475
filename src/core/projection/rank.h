// Finds the components that repeat what the others, or a chain's flows, already say.
#ifndef SANOV_CORE_RANK_H
#define SANOV_CORE_RANK_H

#include "face.h"

namespace sanov {

struct Redundancy {
  std::vector<Column> columns;  // Those to keep, with the bounds of parallel ones merged in.
  bool count_follows = false;
  bool contradicts = false;  // A dropped column disagrees with the rest.
};

Redundancy find_redundancy(const Face& face);

// Scales that bring each row of `values` to the size of a typical one, or less.
Vector row_scales(const Matrix& values);

}  // namespace sanov

#endif
