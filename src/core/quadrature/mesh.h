// A chain on a range at one parameter value, as a finite problem: a row of nodes from each state,
// with the statistic's values at those that lie in the window.
#ifndef SANOV_CORE_MESH_H
#define SANOV_CORE_MESH_H

#include "../family/special.h"
#include "../statistic/step_statistic.h"
#include "rows.h"
#include "states.h"

namespace sanov::chain {

// The nodes in the window, row after row, in whole panels.
struct MeshCells {
  std::vector<std::size_t> row_start;
  std::vector<std::size_t> panel;  // Of the rows, for each panel here.
  Doubles log_p;
  std::vector<Stencil> stencils;
  Doubles h;           // One cell's components after another's.
  double dearest = 0;  // The greatest of -log_p, among cells that are possible.
};

class Mesh {
 public:
  // The arguments that are references must outlive it, but for `marks`, where every row breaks.
  // `earlier` only helps to locate the rows.
  Mesh(const Transition& transition, const double* theta, const StepStatistic& statistic,
       States states, const Doubles& marks, const Mesh* earlier);

  const States& states() const { return states_; }
  const MeshCells& cells() const { return cells_; }
  const Rows& rows() const { return rows_; }
  double to(std::size_t cell) const;

  // False if the statistic or the density is not a number at some node that is possible.
  bool is_finite() const { return is_finite_; }

  // The likely error of each of the rows' panels, in the sum and variance of each of `effects`, and
  // `mass_weight` times that in the flow's own sum. `flow` is `occupancy` times `shares`.
  Doubles errors(const Doubles& occupancy, const Doubles& shares,
                 const std::vector<Doubles>& effects, double mass_weight) const;

  // The variance of the `effects` that comes from single steps which move them by more than one.
  double rare_variance(const Doubles& occupancy, const Doubles& shares,
                       const std::vector<Doubles>& effects) const;

  // Divides panels to bring their `errors` within `tolerance`, and any whose nodes are too sparse
  // for the states that they feed. False if nothing changes.
  bool refine(const Doubles& errors, double tolerance, const Doubles& occupancy,
              const Doubles& shares);

 private:
  bool holds(std::size_t panel) const;
  int pieces_for_states(std::size_t panel, const double* shares, const Doubles& occupancy) const;
  void gather(const std::vector<int>& pieces);

  const StepStatistic* statistic_;
  States states_;
  double lower_;
  double upper_;
  Rows rows_;
  MeshCells cells_;
  bool is_finite_ = true;
};

// Adds to its breaks the next values at which `statistic` jumps, as seen at `probes` points between
// each two of the `states`.
void add_jumps(const Doubles& states, int probes, StepStatistic& statistic);

}  // namespace sanov::chain

#endif
