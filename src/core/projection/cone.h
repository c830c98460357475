// A face as a linear program: the target is feasible if it is a non-negative sum of generators, one
// for each cell and one for the slack of each bound.
#ifndef SANOV_CORE_CONE_H
#define SANOV_CORE_CONE_H

#include "face.h"

namespace sanov {

class Cone {
 public:
  // A coordinate is an equality or one bound of a column, or the balance of one node.
  struct Bound {
    Index column;
    double side;  // -1 lower, 1 upper, 0 equality.
  };

  explicit Cone(const Face& face);

  Index dimension() const { return target_.size(); }
  Index generators() const { return face_.size() + length(slacks_); }
  const std::vector<Bound>& bounds() const { return bounds_; }
  Index slack_coordinate(Index generator) const { return slacks_[generator - face_.size()]; }
  const Vector& target() const { return target_; }

  // What was subtracted from each coordinate, which still counts towards its rounding error.
  const Vector& centre() const { return centre_; }

  // Calls visit(coordinate, value) for each entry of a generator, all at most 1 in size.
  template <typename Visit>
  void for_each_entry(Index generator, Visit visit) const {
    if (generator >= face_.size()) {
      const Index coordinate = slack_coordinate(generator);
      visit(coordinate, bounds_[coordinate].side);
      return;
    }
    for (Index i = 0; i < length(bounds_); ++i) {
      visit(i, face_.features(generator, bounds_[i].column) * scale_[i]);
    }
    const Index from = balance_[source_[generator]];
    const Index to = balance_[face_.network.to[generator]];
    if (from >= 0) visit(from, face_.network.forget - (from == to ? 1 : 0));
    if (from != to && to >= 0) visit(to, -1.0);
  }

 private:
  const Face& face_;
  std::vector<Bound> bounds_;
  std::vector<double> scale_;
  Indices slacks_;
  Indices balance_;  // Each node's coordinate. A root has none: its balance follows from the rest.
  Indices source_;   // Each cell's node.
  Vector target_;
  Vector centre_;
};

}  // namespace sanov

#endif
