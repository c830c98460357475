// A user's density as a family. It remembers its last integral, so it is for one thread. Where that
// has not converged, its densities, tails and quantiles are NaN.
#ifndef SANOV_CORE_USER_FAMILY_H
#define SANOV_CORE_USER_FAMILY_H

#include <cstddef>

#include "../family/family.h"
#include "user_model.h"

namespace sanov {

// The model has one variable.
FamilyPointer user_family(std::shared_ptr<Normaliser> normaliser);

// One variable's distribution, of one or several. Its tails are interpolated, so they are quick but
// have only an absolute precision: enough to show it, to predict and to draw from it.
FamilyPointer marginal_family(const UserModel& model, std::size_t variable, double tolerance);

}  // namespace sanov

#endif
