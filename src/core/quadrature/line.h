// The nodes of a family of one variable.
#ifndef SANOV_CORE_LINE_H
#define SANOV_CORE_LINE_H

#include <memory>

#include "nodes.h"
#include "panels.h"

namespace sanov {

// The chance that a sample has an observation beyond a plausible tail.
constexpr double kImplausible = 0.01;

template <typename Value>
struct BySide {
  Value lower;
  Value upper;

  Value& operator[](Side side) { return side == Side::kLower ? lower : upper; }
  Value operator[](Side side) const { return side == Side::kLower ? lower : upper; }
};

// Tails along which the minimising type could escape, and which the data do not bound.
struct Tails {
  // The statistic outgrows the density. The tail ends where a sample of the model would hardly go.
  BySide<bool> is_unbounded{};
  // The two grow alike. The tail ends far beyond the first nodes, if the type ever goes so far.
  BySide<bool> may_run_off{};
  double n = 1;
  double centre = 0;     // Of the data, which a limit must not exclude.
  bool is_mean = false;  // Then one observation may be what put it there.
};

std::unique_ptr<Nodes> line_nodes(FamilyPointer family, const Panels& panels,
                                  const Tails& tails = {});

// The points of a finite support that lie in a closed `range`. They never change.
std::unique_ptr<Nodes> point_nodes(const FamilyPointer& family, Interval range);

}  // namespace sanov

#endif
