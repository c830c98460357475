// The exact probability of a chain's sums on a lattice, and of its finishes: the forward algorithm
// on pairs of a state and the sums so far, through one sequence after another.
//
// Only sums that can still end within the bounds are kept. They are stored in runs along one
// component, so that a step is a list of moves, each adding a multiple of one run to another.
#ifndef SANOV_CORE_PATH_SUMS_H
#define SANOV_CORE_PATH_SUMS_H

#include <cstdint>
#include <optional>
#include <vector>

#include "path_lattice.h"

namespace sanov {

class PathSums {
 public:
  // None if one probability would take more than `budget` multiplications.
  static std::optional<PathSums> lay_out(const Network& network, const PathLattice& lattice,
                                         const std::vector<Path>& paths, double budget);

  double work() const { return work_; }
  double log_probability(const Vector& log_p) const;

 private:
  class Builder;

  struct Move {
    std::int32_t cell;
    std::int32_t source;
    std::int32_t target;
    std::int32_t size;
  };

  struct Step {
    Index end_move;
    Index size;  // Of all the runs that it leads to.
  };

  // Calls add(cell, source, target) for each move, and returns what the last step leaves.
  template <typename Add>
  Vector forward(double zero, double one, Add add) const;

  std::vector<Move> moves_;
  std::vector<Step> steps_;
  Index cells_ = 0;
  Index widest_ = 1;
  double work_ = 0;
};

}  // namespace sanov

#endif
