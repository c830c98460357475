// The last values at which a chain's rows are laid. Functions of the state are known there, and are
// interpolated between them by cubics.
#ifndef SANOV_CORE_STATES_H
#define SANOV_CORE_STATES_H

#include <array>

#include "../family/transition.h"

namespace sanov::chain {

constexpr std::size_t kStencilSize = 4;

// The weights of consecutive states, from the `first`.
struct Stencil {
  std::size_t first;
  std::array<double, kStencilSize> weights;
};

// Where a chain spends its time, and the window from `lower` to `upper` that it never leaves.
struct Layout {
  Spread bulk;
  double step_scale = 1;
  double lower = 0;
  double upper = 0;
  double core = 1;         // The scale of the states, which is at most the bulk's.
  double even_scales = 1;  // States are about even within this many scales, and geometric beyond.

  // The coordinate in which they are even, in which the bulk is roughly a standard normal.
  double score(double x) const;
  double value(double score) const;

  // Where rows must break so as to see a bulk that is far narrower than the model's step.
  Doubles marks() const;
};

class States {
 public:
  States() = default;

  // Evenly spaced in the layout's score, with one of them at `anchor`.
  States(const Layout& layout, double anchor);

  // Keeps those of `kept` that lie in the layout's window, and fills the rest of it.
  States(const Layout& layout, const States& kept);

  std::size_t size() const { return x_.size(); }
  const Doubles& x() const { return x_; }
  double width(std::size_t state) const;

  // The gap between states that holds `y`, or the nearest.
  std::size_t gap(double y) const;
  Stencil stencil(double y, std::size_t gap) const;

  // Linear beyond the window.
  double interpolate(const Doubles& values, double y) const;

  // The fourth divided difference of the five states from `first`.
  std::array<double, kStencilSize + 1> difference(std::size_t first) const;

  // The likely mean error of interpolating `values` in each gap.
  Doubles errors(const double* values) const;

  // Adds a state in each gap that is marked, and in any that would be far wider than a neighbour.
  States refined(std::vector<bool> is_marked) const;

 private:
  explicit States(Doubles x);

  Doubles x_;
  std::vector<std::array<double, kStencilSize>> denominators_;
};

}  // namespace sanov::chain

#endif
