// Finds where a user's function of one variable jumps, to the last digit.
#ifndef SANOV_CORE_JUMPS_H
#define SANOV_CORE_JUMPS_H

#include <cstddef>
#include <functional>
#include <vector>

namespace sanov {

// Gives a column of values at the points for each of its components, one after another.
using Components = std::function<std::vector<double>(const std::vector<double>& points)>;

// Looks between neighbouring `probes`. Passing to or from a value that is not finite is a jump too.
std::vector<double> find_jumps(const Components& function, std::vector<double> probes,
                               bool is_whole);

}  // namespace sanov

#endif
