// Finds the modes of a density, with as much care as the number that it may have calls for.
#ifndef SANOV_CORE_SEARCH_H
#define SANOV_CORE_SEARCH_H

#include <vector>

#include "mode.h"
#include "surface.h"

namespace sanov::integration {

// The modes that matter, the greatest first; none if the density was zero wherever it was tried.
// Those of a `similar` density, if there are any, take the place of the search.
std::vector<Mode> find_modes(Surface& surface, const std::vector<Mode>& similar = {});

}  // namespace sanov::integration

#endif
