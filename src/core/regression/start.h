// Where the groups' data lie, which scales the priors and starts the sampler.
#ifndef SANOV_CORE_REGRESSION_START_H
#define SANOV_CORE_REGRESSION_START_H

#include <optional>

#include "chain.h"

namespace sanov::regression {

// The predictors that roughly suit each group alone, as columns. NaN where a term cannot tell.
Matrix own_predictors(const std::vector<Group>& groups, const Parameters& parameters);

// Of the finite ones, or `otherwise` if there are none.
double finite_median(const Vector& values, double otherwise);

// The mode of the coefficients and the effects, by Newton's method, for effects whose covariance is
// the identity. It leaves each group's quadratic there. `starts` are predictors for each group, and
// `units` their scales. There is none if some group cannot be explained at the outset.
std::optional<State> find_mode(Landscape& landscape, const Matrix& starts, const Vector& units,
                               const Resources& resources);

// Calls task(group) for each, on threads.
void for_each_group(Index groups, const Resources& resources,
                    const std::function<void(Index)>& task);

}  // namespace sanov::regression

#endif
