// The nodes of a family that has an atom at the lower end of its range.
#ifndef SANOV_CORE_ATOM_H
#define SANOV_CORE_ATOM_H

#include <memory>

#include "../family/family.h"
#include "nodes.h"

namespace sanov {

// The atom comes first, with a weight of one. `rest` are the nodes of family->beyond_atom().
std::unique_ptr<Nodes> with_atom(FamilyPointer family, std::unique_ptr<Nodes> rest);

}  // namespace sanov

#endif
