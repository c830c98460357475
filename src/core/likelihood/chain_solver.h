// Projects a chain on a range onto a sketch, at one parameter value after another. It moves the
// states to where the minimiser goes, and refines them and the rows until their errors are small.
#ifndef SANOV_CORE_CHAIN_SOLVER_H
#define SANOV_CORE_CHAIN_SOLVER_H

#include <cstdint>
#include <optional>

#include "chain_ends.h"

namespace sanov::chain {

struct Solution {
  enum class Kind : std::uint8_t { kSolved, kInfeasible, kUnverified };

  Kind kind = Kind::kUnverified;
  double distance = 0;  // n times the divergence.
  double log_term = 0;
  double error = 0;
  std::size_t rank = 0;
};

struct Accuracy {
  double tolerance;  // For the sums, in standard errors.
  int rounds;        // A survey takes whatever it has after so many.
  double relative;   // What is added for each standard error by which the model misses them.
};

class Solver {
 public:
  // The references must outlive it. `checkpoint` is called often, and may throw.
  Solver(const Transition& transition, const Sketch& sketch, std::function<void()> checkpoint);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  Solution solve(const double* theta, Accuracy accuracy);

  // Those of the last solution.
  const States& states() const { return mesh_->states(); }
  const Doubles& occupancy() const { return program_->point().occupancy; }

 private:
  bool start_warm();
  void start_cold(Spread bulk);
  void choose_columns(Doubles& multipliers);
  void lay(States states, FlowPoint point);
  void move_to(const Layout& layout, bool keeps_states);
  bool refine_rows(const std::vector<Doubles>& directions, double tolerance, double& error);
  bool refine_states(const std::vector<Doubles>& directions, double tolerance, double& error);
  bool follow_minimiser(double tolerance, Pursuit& pursuit);
  Solution converge(Accuracy accuracy);

  const Transition& transition_;
  const Sketch& sketch_;
  std::function<void()> checkpoint_;
  const double* theta_ = nullptr;
  bool is_warm_ = false;
  double widening_ = 1;
  double rare_variance_ = 0;
  std::optional<Spread> last_bulk_;
  Layout layout_;
  Spread laid_for_;    // The bulk when the states were last laid afresh,
  Spread chosen_for_;  // and when the columns were chosen.
  Columns columns_;
  StepStatistic statistic_;
  FlowProblem problem_;
  std::optional<Mesh> mesh_;
  std::optional<FlowProgram> program_;
};

}  // namespace sanov::chain

#endif
