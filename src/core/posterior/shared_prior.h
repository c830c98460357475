// One prior for families of positive values, so that their evidence can be compared. It is flat in
// the log of the median. The log of s, the IQR over the median, is flat from 1e-4 to 2, and falls
// as s below that and as 1 / s^3 above it.
#ifndef SANOV_CORE_SHARED_PRIOR_H
#define SANOV_CORE_SHARED_PRIOR_H

#include "../family/family.h"
#include "parameter_map.h"

namespace sanov {

// The log density of the coordinates of the one or two ranges whose own prior is improper. One
// alone sets only the median. `theta` is changed and put back.
double shared_log_prior(const Family& family, const ParameterMap& map, double* theta);

}  // namespace sanov

#endif
