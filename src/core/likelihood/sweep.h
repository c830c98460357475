// Maps a batch of parameter values to their outcomes.
#ifndef SANOV_CORE_SWEEP_H
#define SANOV_CORE_SWEEP_H

#include <vector>

#include "../projection/walk.h"
#include "term.h"

namespace sanov {

// Work on fewer cells than this would not repay the start of a thread.
constexpr Index kCellsWorthAThread = 200000;

// How a job may use the machine.
struct Resources {
  Monitor& monitor;
  int threads = 1;
  bool counts_values = true;  // Each evaluation of a term advances the monitor.
};

// Parameter values, and an order in which neighbours follow each other.
struct Route {
  // `coordinates` has a row for each column of `values`.
  Route(Matrix values, const MatrixView& coordinates);
  explicit Route(const Matrix& values);

  Index size() const { return thetas.cols(); }

  Matrix thetas;
  Walk walk;
};

// The values are cut into stretches that do not depend on the number of threads, each with a new
// evaluator, so the results do not depend on it either.
std::vector<Outcome> sweep(const Term& term, const Route& route, Effort effort, int level,
                           const Resources& resources);

}  // namespace sanov

#endif
