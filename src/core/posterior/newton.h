// One climb: its steps, from the values on a stencil around each trial point.
#ifndef SANOV_CORE_NEWTON_H
#define SANOV_CORE_NEWTON_H

#include <optional>

#include "climb.h"

namespace sanov::integration {

class Newton {
 public:
  explicit Newton(const Start& start);

  // The trial point, then a step each way along each axis of the basis and each pair's diagonal.
  static Index stencil_size(Index dimension) { return 1 + dimension * (dimension + 1); }
  void add_stencil(Batch& batch) const;
  void advance(const Reals& values);

  bool is_done() const { return is_done_; }
  double value() const { return at_.value; }
  // What the quadratic model still promises; infinite unless it is concave.
  double gain() const { return at_.gain; }
  Mode mode() const;

 private:
  struct State {
    Reals z;
    Reals step;
    Square basis;
    Square root;
    double radius;
    double value = -kInfinity;
    double gain = kInfinity;
  };

  static bool plan_step(State& state, const Reals& values);
  bool step_along_wall(const Reals& values);
  void retreat();

  Index row_;
  State at_;
  // A straight step falls off a curved ridge, so a lower trial point gets a step of its own, which
  // often lands on the ridge further up.
  std::optional<State> detour_;
  int detours_ = 0;
  int stalls_ = 0;
  bool is_done_ = false;
};

}  // namespace sanov::integration

#endif
