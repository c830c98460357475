// Where the most extreme of n draws from the minimising type lies, and how the others are then
// distributed. Any way of ranking the draws gives an exact decomposition. Here each falls at random
// into one of the two classes around its distance from the mean, and ties are broken at random, so
// that the result is smooth in the parameters and converges quickly in the nodes.
#ifndef SANOV_CORE_RANKING_H
#define SANOV_CORE_RANKING_H

#include "../kernel/base.h"

namespace sanov {

class Ranking {
 public:
  // All by cell. A `lone` share of a cell's draws rank above every class; no sample has two.
  void classify(const Vector& mass, const Vector& squared_distances, const Vector& lone, double n);

  // Whether a typical sample has an observation at least as far out as this cell.
  bool is_reached(Index cell) const;

  // Column 0 of `features` is all ones.
  void add_up(const MatrixView& features, const Vector& mass);

  // The chance that the most extreme draw is in `cell`, over the cell's mass. It is 0 if
  // negligible.
  double rate(Index cell) const;

  // The others' means of the products of the features, given that: a lower triangle, by columns.
  void write_moments(Index cell, Vector& moments) const;

 private:
  struct Weights {
    Index inner;  // The class below the cell's distance.
    double below;
    double above;
    double lone;
  };

  Weights weights(Index cell) const;

  double n_ = 0;
  Index first_ = 0;  // Samples whose most extreme draw is in an earlier class are negligible.
  const Vector* lone_ = nullptr;
  Vector places_;  // By cell: its class, and the share that goes to the next.

  // By class, with the lone draws last.
  Vector masses_;
  Vector beyond_;  // The mass of that class and all after it.
  Vector rates_;
  Matrix moments_;
};

}  // namespace sanov

#endif
