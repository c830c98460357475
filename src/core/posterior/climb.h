// Newton's method by finite differences, from several starts at once so that each round is one
// batch.
#ifndef SANOV_CORE_CLIMB_H
#define SANOV_CORE_CLIMB_H

#include <vector>

#include "mode.h"
#include "surface.h"

namespace sanov::integration {

struct Start {
  Reals z;
  Index row = 0;
  Square basis;       // The steps of the finite differences, a column for each.
  double radius = 1;  // Of the trust region.
  // It seems to be on the slope of a known mode, so it is given up unless a top is close by.
  bool is_tentative = false;
};

// Among points that are `spacing` apart in the box.
Start start_among(const Reals& z, Index row, double spacing);

// With nothing known of the density's width. A point on an edge is moved inside.
Start start_at(const Points& points, Index index);

Start start_from(const Mode& mode);

// Where each climb ends; its value is minus infinity if it found nothing. A climb stops early if it
// reaches a `known` mode or cannot come within `margin` of the best. Heights below `floor` may be
// rough.
std::vector<Mode> climb(Surface& surface, const std::vector<Start>& starts, double floor,
                        double margin, const std::vector<Mode>& known = {});

}  // namespace sanov::integration

#endif
