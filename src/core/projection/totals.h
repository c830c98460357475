// One or two sums that lie on a lattice, and have few values up to the known ones. Their
// probability is found exactly, by adding one observation after another.
#ifndef SANOV_CORE_TOTALS_H
#define SANOV_CORE_TOTALS_H

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "scores.h"

namespace sanov {

class Totals {
 public:
  // None if there is no such lattice or it is too large. Sums that no sample has exactly get none
  // either: they are taken to be approximate.
  static std::optional<Totals> of(const Face& face, const Problem& problem);

  // `log_p` is by cell of the face. The `tilt`, by column, only keeps the terms from underflowing.
  double log_probability(const Vector& log_p, const Vector& tilt) const;

  // How far a Gaussian can stand in for that, from 0 to 1. It can for one sum to which many
  // observations each add or withhold a single step, if none is an outlier.
  double gaussian_weight(const Scores& scores) const;

  // Of the face's `size` cells, those after this one are all alike or all out of a sample's reach.
  Index last_change(Index size) const;

 private:
  // Each cell is a whole number of steps along each of two axes, and none is below zero. So no
  // partial sum passes the table's last row or column.
  struct Cell {
    std::array<Index, 2> steps;
    std::array<double, 2> features;

    bool is_origin() const { return steps[0] + steps[1] == 0; }
  };

  // An entry of the table that agrees with what is known.
  struct Goal {
    Index row;
    Index column;
    std::array<double, 2> sums;
  };

  struct Axis;

  static std::optional<Totals> along(const Face& face, const Problem& problem, Index first,
                                     std::array<double, 2> signs);
  double work() const;
  void add_observation(const Matrix& table, const Vector& weights, Matrix& next) const;
  bool is_possible() const;

  double n_ = 0;
  Index rows_ = 0;
  Index columns_ = 0;
  Index observations_ = 0;  // At most so many are off the origin.
  std::vector<Cell> cells_;
  std::vector<std::pair<Index, Index>> members_;  // Cells of the face, and which of those each is.
  std::vector<Goal> goals_;
};

}  // namespace sanov

#endif
