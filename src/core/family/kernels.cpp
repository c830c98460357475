#include "kernels.h"

#include "registry.h"

namespace sanov {

LogKernel family_on(const std::string& name, const Eigen::ArrayXd& points) {
  const FamilyPointer family = built_in_family(name);
  return [family, density = family->density_at({points.data(), points.data() + points.size()})](
             const double* parameters, Eigen::Map<Eigen::ArrayXd> out) {
    density(parameters, out.data());
    out -= family->log_constant(parameters);
  };
}

}  // namespace sanov
