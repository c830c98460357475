#include "baseline.h"

#include <algorithm>

#include "maximum.h"
#include "refine.h"
#include "target.h"

namespace sanov {
namespace {

// Climbs that cannot come this near the best log likelihood are of no interest.
constexpr double kBaselineMargin = 5;

// Where a term alone is greatest in the ranges, or on the grid if there are none.
double least_divergence(const TermPointer& term, const ParameterMap& map, const Points& starts,
                        const Resources& resources) {
  const Terms alone{term};
  if (map.rows.cols() == 0) return kInfinity;
  if (map.ranges.empty()) {
    const PooledSweep pooled = sweep(alone, Route(map.rows), Effort::kDivergence, 0, resources);
    check_verified(pooled.totals, map.rows);
    return pooled.least[0];
  }
  const Prior flat;
  Target target(alone, map, flat, 0, resources);
  if (starts.row.empty()) {
    maximise(target, resources.monitor);
  } else {
    maximise_from(target, starts, kBaselineMargin, resources.monitor);
  }
  return target.least()[0];
}

}  // namespace

double relative_baseline(const Terms& terms, const std::vector<double>& least,
                         const ParameterMap& map, const Points& starts,
                         const Resources& resources) {
  double distance = 0;
  for (Index i = 0; i < length(terms); ++i) {
    const TermTraits& traits = terms[i]->traits();
    if (!traits.is_relative || least[i] == kInfinity) continue;
    distance += traits.n * std::min(least[i], least_divergence(terms[i], map, starts, resources));
  }
  return distance == 0 ? 0 : distance / total_size(terms);
}

}  // namespace sanov
