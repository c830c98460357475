#include "outline.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// The density is inversely as the gaps between quantiles. Its peak is taken over this many of them,
// and its valleys over this many.
constexpr std::size_t kPeakGaps = 10;
constexpr std::size_t kValleyGaps = 2;

constexpr double kEdgeRatio = 10;
constexpr double kValleyRatio = 4;

double probability_below(const std::vector<double>& quantiles, double place) {
  const auto above = std::upper_bound(quantiles.begin(), quantiles.end(), place);
  const double lower = above == quantiles.begin() ? 0 : above[-1];
  const double upper = above == quantiles.end() ? 1 : *above;
  const double within = upper > lower ? (place - lower) / (upper - lower) : 0;
  return (static_cast<double>(above - quantiles.begin()) + within) /
         static_cast<double>(quantiles.size() + 1);
}

}  // namespace

Outline outline(const std::vector<double>& posterior, const std::vector<double>& prior) {
  const std::size_t size = posterior.size();
  Outline result{};
  double narrowest = 1;
  for (std::size_t i = 0; i < size; ++i) {
    const double probability = static_cast<double>(i + 1) / static_cast<double>(size + 1);
    result.distance_from_prior = std::max(
        result.distance_from_prior, std::abs(probability_below(prior, posterior[i]) - probability));
    if (i >= kPeakGaps)
      narrowest = std::min(narrowest, (posterior[i] - posterior[i - kPeakGaps]) / kPeakGaps);
  }
  result.reaches_lower = posterior.front() < kEdgeRatio * narrowest;
  result.reaches_upper = 1 - posterior.back() < kEdgeRatio * narrowest;

  double narrowest_before = 1;
  double widest_valley = 0;
  for (std::size_t i = kValleyGaps; i < size; ++i) {
    const double gap = posterior[i] - posterior[i - kValleyGaps];
    result.has_valley = result.has_valley || kValleyRatio * gap < widest_valley;
    if (gap > kValleyRatio * narrowest_before) widest_valley = std::max(widest_valley, gap);
    narrowest_before = std::min(narrowest_before, gap);
  }
  return result;
}

}  // namespace sanov
