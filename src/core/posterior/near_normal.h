// Quantiles of a nearly normal quantity, from its values at a posterior's weighted nodes.
#ifndef SANOV_CORE_NEAR_NORMAL_H
#define SANOV_CORE_NEAR_NORMAL_H

#include <optional>
#include <vector>

namespace sanov {

// By Cornish and Fisher's expansion, at some normal `scores`. Nothing if the skewness or the
// kurtosis is too large for that to be right within about 0.005 standard deviations.
std::optional<std::vector<double>> near_normal_quantiles(const std::vector<double>& values,
                                                         const std::vector<double>& weights,
                                                         const std::vector<double>& scores);

}  // namespace sanov

#endif
