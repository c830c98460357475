// Where to start climbing: the points of an even design, or of rays from a known mode, that are
// higher than their neighbours.
#ifndef SANOV_CORE_SURVEY_H
#define SANOV_CORE_SURVEY_H

#include <vector>

#include "mode.h"
#include "surface.h"

namespace sanov::integration {

struct Sighting {
  Reals z;
  Index row = 0;
  double spacing = 0;  // Of the points around it, in the box.
  double height = -kInfinity;
  bool is_summit = false;
  Index origin = -1;  // The mode on whose ray it lies.
};

// The part of the unit box within `reach` of `centre` on every axis.
struct Region {
  Index row;
  Reals centre;
  double reach;
};

// `size` points in each region; those that are possible, highest first.
std::vector<Sighting> survey(Surface& surface, const std::vector<Region>& regions, Index size);

// Looks outwards from the `chosen` modes, at ever longer distances, for the density to rise again
// or to fall less. Returns the places where it does, highest first.
std::vector<Sighting> look_along_rays(Surface& surface, const std::vector<Mode>& modes,
                                      const Indices& chosen, double floor);

// A plateau has a mode on the logits, however much higher the density is in a thin strip at its
// edge, as it is for small degrees of freedom in a range that runs to a million. So this looks ever
// closer to both edges, along each axis on which a mode is broad, for summits above `least`.
std::vector<Sighting> look_at_edges(Surface& surface, const std::vector<Mode>& modes, double least);

}  // namespace sanov::integration

#endif
