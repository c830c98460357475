// Is the target inside the convex hull of the cells, on its surface, or outside? The simplex method
// follows a ray from a point inside, through the target, to the facet where it leaves.
#ifndef SANOV_CORE_HULL_H
#define SANOV_CORE_HULL_H

#include "face.h"

namespace sanov {

struct Location {
  enum class Side : std::uint8_t { kInside, kOnFacet, kOutside, kUnknown };

  Side side;
  // Unless inside or unknown:
  Mask on_facet{};  // By cell.
  Vector normal{};  // By column, pointing inwards; zero where only rounding says otherwise.
  Vector tight{};   // By column: -1 where the facet is a lower bound's, 1 an upper bound's.
};

// The face's columns must be independent.
Location locate_target(const Face& face, Monitor& monitor);

}  // namespace sanov

#endif
