// The nodes of a family of one variable.
#ifndef SANOV_CORE_LINE_H
#define SANOV_CORE_LINE_H

#include <memory>

#include "nodes.h"
#include "panels.h"

namespace sanov {

// The chance that a sample has an observation beyond a plausible tail.
constexpr double kImplausible = 0.01;

// Where the data give a tail no bound, it ends where a sample of the model would hardly go.
struct Tails {
  bool lower = false;
  bool upper = false;
  double n = 1;
  double centre = 0;     // Of the data, which the cut must not exclude.
  bool is_mean = false;  // Then one observation may be what put it there.

  Interval farthest;  // Other tails end here, if the nodes ever have to go so far.

  bool& operator[](Side side) { return side == Side::kLower ? lower : upper; }
  bool operator[](Side side) const { return side == Side::kLower ? lower : upper; }
};

std::unique_ptr<Nodes> line_nodes(FamilyPointer family, const Panels& panels,
                                  const Tails& tails = {});

// The points of a finite support that lie in a closed `range`. They never change.
std::unique_ptr<Nodes> point_nodes(const FamilyPointer& family, Interval range);

}  // namespace sanov

#endif
