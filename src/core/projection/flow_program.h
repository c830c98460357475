// The minimum (18) for a chain on a range, through its dual. With a potential g on the states, a
// level c and multipliers l, it maximises
//
//   net . g - n c   subject to   log sum p(to | from) exp(l . h + g(to)) <= forget g(from) + c
//
// for each `from`, where h is measured from its known mean, and `net` counts finishes less starts.
// g(to) is interpolated, and the program is convex whatever the signs of those weights. The
// constraints' own multipliers are the occupancy: how often the minimiser leaves each state.
#ifndef SANOV_CORE_FLOW_PROGRAM_H
#define SANOV_CORE_FLOW_PROGRAM_H

#include "../quadrature/mesh.h"
#include "quadratic.h"

namespace sanov::chain {

struct FlowProblem {
  double n = 0;
  double forget = 1;
  Doubles net;
  Doubles penalty;  // The dual loses g' penalty g / 2.
  Doubles lower;    // On the mean of each component of the mesh. Both are zero if it is known.
  Doubles upper;
};

struct FlowPoint {
  Doubles potential;
  double level = 0;
  Doubles multipliers;
  Doubles occupancy;
};

// The sums' covariance under the minimising chain, and the changes of the potential, the level and
// the multipliers that each move the sums by one standard error.
struct Sensitivity {
  Doubles covariance;
  std::vector<Doubles> directions;
};

// Sequential quadratic programming.
class FlowProgram {
 public:
  // `mesh` and `problem` must outlive it.
  FlowProgram(const Mesh& mesh, const FlowProblem& problem, FlowPoint start);

  struct Step {
    double gain;   // About twice what it was expected to bring.
    bool is_full;  // It solved its quadratic model, and was not cut.
  };
  Step step();

  const FlowPoint& point() const { return point_; }

  // The Lagrangian, which at the solution is n times the minimum.
  double value() const;

  // Whether the dual has passed the cost of the dearest step, so that no flow can be feasible.
  bool is_unbounded() const;

  // The minimiser's probability of each cell, given its row.
  const Doubles& shares() const { return shares_; }

  Sensitivity sensitivity();

  // The change of each cell's exponent along a direction.
  Doubles effects(const Doubles& direction) const;

 private:
  Doubles variables() const;
  double objective() const;
  void tilt(const Doubles& exponents, Doubles& shares, Doubles& log_sums) const;
  double residual(std::size_t state) const;
  Quadratic linearise() const;
  void add_row(std::size_t state, Quadratic& model) const;
  void add_bounds(Quadratic& model) const;

  const Mesh& mesh_;
  const FlowProblem& problem_;
  std::size_t states_;
  std::size_t components_;
  std::vector<std::size_t> bounded_;  // The components that are not known exactly.
  FlowPoint point_;
  Doubles bound_weights_;
  Doubles exponents_;
  Doubles shares_;
  Doubles log_sums_;
};

}  // namespace sanov::chain

#endif
