// The greatest value of a density itself, with no Jacobian, to about 1e-6 in its logarithm. It may
// lie on an edge of the box.
#ifndef SANOV_CORE_MAXIMUM_H
#define SANOV_CORE_MAXIMUM_H

#include <vector>

#include "density.h"

namespace sanov {

struct Maximum {
  std::vector<double> u;
  Index row = 0;
  Value value;  // Its log density is minus infinity if no possible point was found.
  // For each coordinate: whether it is clear of the edges, and a step over which the density's
  // ingredients are as good as linear.
  Mask is_interior;
  std::vector<double> step;
};

// The local maximum above each start, in their order. A climb that cannot come within `margin` of
// the best stops early; a profile needs a margin of infinity.
std::vector<Maximum> maximise_from(Density& density, const Points& starts, double margin,
                                   Monitor& monitor);

// Searches as integrate() does, and returns the best of the maxima.
Maximum maximise(Density& density, Monitor& monitor);

}  // namespace sanov

#endif
