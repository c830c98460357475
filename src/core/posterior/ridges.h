// Where the data leave a combination of parameters free, the posterior is a ridge, which has as
// many modes as it is given starts. Quadrature follows a ridge, but sampling must be led along it.
#ifndef SANOV_CORE_RIDGES_H
#define SANOV_CORE_RIDGES_H

#include <vector>

#include "mode.h"
#include "surface.h"

namespace sanov::integration {

bool lies_on_ridge(Surface& surface, const Mode& mode);

// The `modes` of one row, with more along any ridge that they lie on.
std::vector<Mode> follow_ridges(Surface& surface, std::vector<Mode> modes);

}  // namespace sanov::integration

#endif
