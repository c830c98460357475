#include "registry.h"

#include <stdexcept>

namespace sanov {

FamilyPointer built_in_family(const std::string& name, const ParameterNames& parameters) {
#define SANOV_MATCH_FAMILY(family) \
  if (name == #family) return make_##family(parameters);
  SANOV_FAMILIES(SANOV_MATCH_FAMILY)
#undef SANOV_MATCH_FAMILY
  throw std::invalid_argument("The core has no family called " + name + ".");
}

}  // namespace sanov
