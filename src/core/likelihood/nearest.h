// True sums lie in the hull of the statistic over the whole support, but may lie outside its hull
// over the nodes: the sample is elsewhere, or too small to leave the hull's boundary. The nearest
// point of the nodes' hull shows where more nodes are wanted.
#ifndef SANOV_CORE_NEAREST_H
#define SANOV_CORE_NEAREST_H

#include "node_problem.h"

namespace sanov {

struct Reach {
  enum class Kind : std::uint8_t {
    kInside,   // Many types on the nodes agree with the sums.
    kAtoms,    // Only one does, so the sums give the observations away.
    kOutside,  // None does.
  };

  Kind kind;
  Vector atoms;  // For kAtoms, that type.
};

// Adds nodes until they reach the sums. Data between two kinks of a statistic are on a flat face of
// the hull, and rounding can put their sums just outside: those are moved back onto it. With
// `theta`, only the nodes that the model allows there count.
Reach reach_sums(NodeSums& sums, Nodes& nodes, const double* theta, Monitor& monitor);

}  // namespace sanov

#endif
