// Where a chain's states are laid. One rule bounds the tails: the window ends where a sample of
// this size goes once in a hundred times, if it has the minimising chain's centre and spread and
// the noise's shape. Beyond it, a vanishing mass could otherwise meet almost any constraint.
#ifndef SANOV_CORE_CHAIN_LAYOUT_H
#define SANOV_CORE_CHAIN_LAYOUT_H

#include "../projection/flow_program.h"
#include "chain_sketch.h"

namespace sanov::chain {

// The median of the ends or, with none, a point of the support.
double origin_of(const Support& support, const Sketch& sketch);

// Roughly where the model's own chain spends a sequence from among the ends.
Spread model_bulk(const Transition& transition, const Sketch& sketch, const double* theta);

// Where the minimiser on a mesh does, found from `start`. It is not let far from that at once.
Spread flow_bulk(const Sketch& sketch, const Mesh& mesh, const FlowProgram& program, Spread start);

// The bulk sets the window, which in turn shapes the minimiser's bulk. This finds their fixed
// point, by moves that are halved each time that they turn back.
class Pursuit {
 public:
  Spread next(Spread now, Spread wanted);
  bool has_turned() const { return share_ < 1; }

 private:
  double share_ = 1;
  double shift_ = 0;
  double stretch_ = 0;
};

// The window has room for `widening` times the model's own step.
Layout layout_for(const Transition& transition, const Sketch& sketch, const double* theta,
                  Spread bulk, double widening);

// How far two bulks are apart, in scales and in the log of the scale.
double distance(Spread a, Spread b);

// The share of the time at each state, for a chain that fits the layout.
Doubles typical_shares(const Layout& layout, const States& states);

// The end that should be a state: the commonest finish.
double anchor_of(const Sketch& sketch, const Layout& layout);

// The same functions of the state on other states.
FlowPoint transfer(FlowPoint point, const States& before, const States& after, double n);

}  // namespace sanov::chain

#endif
