// The built-in families, by name.
#ifndef SANOV_CORE_REGISTRY_H
#define SANOV_CORE_REGISTRY_H

#include <string>
#include <vector>

#include "family.h"

namespace sanov {

// A family that has several parameterisations tells from these names which one is meant. With none,
// it takes the standard one, in which sketches store their anchors.
using ParameterNames = std::vector<std::string>;

// Throws std::invalid_argument if there is none of that name.
FamilyPointer built_in_family(const std::string& name, const ParameterNames& parameters = {});

// Each of these is in the file of its name, except that the special cases of the GB2 are in its
// own.
// clang-format off
#define SANOV_FAMILIES(FAMILY) \
  FAMILY(beta) \
  FAMILY(binomial) \
  FAMILY(cauchy) \
  FAMILY(dagum) \
  FAMILY(exponential) \
  FAMILY(gamma) \
  FAMILY(gb2) \
  FAMILY(gengamma) \
  FAMILY(laplace) \
  FAMILY(logistic) \
  FAMILY(loglogistic) \
  FAMILY(lognormal) \
  FAMILY(negbinomial) \
  FAMILY(normal) \
  FAMILY(pareto) \
  FAMILY(poisson) \
  FAMILY(student_t) \
  FAMILY(weibull)
// clang-format on

#define SANOV_DECLARE_FAMILY(name) FamilyPointer make_##name(const ParameterNames& names);
SANOV_FAMILIES(SANOV_DECLARE_FAMILY)
#undef SANOV_DECLARE_FAMILY

}  // namespace sanov

#endif
