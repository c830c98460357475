// The chain that a point of the dual makes of a model, with a mass for each row, and Newton's step
// from there. A stiff spring on each row that is not at rest holds its sum at one.
#ifndef SANOV_CORE_TILTED_CHAIN_H
#define SANOV_CORE_TILTED_CHAIN_H

#include <optional>

#include "flow_system.h"
#include "rests.h"
#include "step.h"

namespace sanov {

// A change in D that rounding hides.
constexpr double kHiddenGain = 1e-15;

class TiltedChain {
 public:
  struct Move {
    Vector step;
    Vector left;  // Each row's excess after the step, to first order.
    Vector row_mass;
    Vector change;       // The relative change in each transition.
    double squared = 0;  // The step's length.
    double released_gain = 0;
  };

  // It reads `point`, which the caller moves.
  TiltedChain(const Frame& frame, const Vector& point);

  const FlowSystem& system() const { return system_; }
  const Vector& row_mass() const { return row_mass_; }
  const Vector& excess() const { return excess_; }  // The log of each row's sum.
  const Vector& springs() const { return springs_; }

  // Forgets the masses, or takes them from a type. adopt() follows evaluate().
  void restart();
  void adopt(const Vector& mass);
  void adopt_transitions(const Vector& mass);

  void evaluate(const Vector& log_p);

  // False if the system is not positive definite.
  bool factor();
  bool factor(const Vector& springs);

  // Newton's step, once factored. Each change of the rows at rest uses up one of `changes`.
  std::optional<Move> newton_move(int& changes);

  // The step that follows a change in log p from the solution `mass`, with the factors it left.
  std::optional<Move> predicted_move(Vector change, const Vector& mass);

  // Moves the masses this share of the way, or applies a last, short step to everything.
  void take(const Move& move, double share);
  void finish(const Move& move);

  // The flow through each cell, now or after a move.
  Vector mass() const { return spread(transition_, row_mass_); }
  Vector mass_after(const Move& move) const;

  // What each cell adds to the expected sum of a column, over a given number of steps.
  Vector innovations(Index column) const;

 private:
  Vector spread(Vector by_cell, const Vector& row_mass) const;
  Vector centre(Vector& change) const;
  Vector pressing(Vector excess) const;
  std::optional<Move> find_move(const Vector& excess, Vector extra);

  const Frame& frame_;
  const Network& network_;
  const Vector& point_;
  FlowSystem system_;
  BoundedStep step_;
  Rests rests_;
  Mask doubted_;  // The last step moved the row's mass too far for a linear guess.
  Vector row_mass_;
  Vector springs_;
  Vector transition_;  // Its rows normalised.
  Vector excess_;
};

}  // namespace sanov

#endif
