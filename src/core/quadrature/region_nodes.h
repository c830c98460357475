// The nodes of a user's density of several variables, for the sums of a statistic.
#ifndef SANOV_CORE_REGION_NODES_H
#define SANOV_CORE_REGION_NODES_H

#include <memory>

#include "sums.h"
#include "user_model.h"

namespace sanov {

// They start at the parameters `reference`, if the model has mass there. The statistic may have no
// components.
std::unique_ptr<Nodes> region_nodes(const std::shared_ptr<Normaliser>& normaliser, const Sums& sums,
                                    const double* reference);

}  // namespace sanov

#endif
