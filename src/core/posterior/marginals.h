// The distribution of one level's axis within each lattice of a shape.
//
// Lines are too far apart for their mixture to be a marginal: along a thin ridge it would be a
// comb. So each line stands for the places around its knot, and is shifted and scaled to the median
// and spread that a line there would have.
#ifndef SANOV_CORE_MARGINALS_H
#define SANOV_CORE_MARGINALS_H

#include <vector>

#include "distribution.h"
#include "interpolant.h"
#include "shape.h"

namespace sanov::integration {

// How a shape's lattices nest.
struct Nesting {
  explicit Nesting(const Shape& source);

  // The weight of a knot that can be drawn: on an outer level, that of its inner lattices.
  double usable_weight(Index lattice, Index knot) const;

  const Shape& shape;
  Indices outermost;
  // By lattice.
  Indices first_knot;
  Indices level;
  Reals weight;
  // By knot, the first inner lattice, and by lattice, the next on its line; or else -1.
  Indices first_inner;
  Indices next;
};

class Marginals {
 public:
  Marginals(const Nesting& nesting, Index level);

  // For a lattice of this level or an outer one.
  const Distribution& within(Index lattice) const { return summaries_[lattice].distribution; }
  Distribution overall() const;

  // An inner lattice's distribution, moved to where its line would cross the outer lattice at `t`.
  Distribution::Part moved(Index inner, double t) const;

 private:
  struct Summary {
    Distribution distribution;
    double median = 0;
    double spread = 0;
    Index track = -1;
  };

  // One peak, followed from line to line.
  struct Track {
    Reals t;
    Reals medians;
    Reals log_spreads;
    Interpolant median;
    Interpolant log_spread;
    Mask is_usable;  // By interval.
  };

  void summarise(Index lattice);
  void follow_peaks(Index lattice);
  Index subdivisions(Index lattice) const;
  Distribution mix(Index lattice) const;
  Reals knot_values(const Reals& values, Index lattice) const;

  const Nesting& nesting_;
  const Shape& shape_;
  Index level_;
  std::vector<Summary> summaries_;
  std::vector<Track> tracks_;
};

}  // namespace sanov::integration

#endif
