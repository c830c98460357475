// The built-in families, evaluated a whole support at a time.
#ifndef SANOV_CORE_KERNELS_H
#define SANOV_CORE_KERNELS_H

#include <functional>
#include <string>

#include "../kernel/base.h"

namespace sanov {

// Writes the log density at every point, up to a constant, for one vector of parameters.
using LogKernel = std::function<void(const double* parameters, Eigen::Map<Eigen::ArrayXd> out)>;

// Does once whatever does not depend on the parameters. The result is safe to share among threads.
LogKernel family_on(const std::string& name, const Eigen::ArrayXd& points);

}  // namespace sanov

#endif
