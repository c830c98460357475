// What a fit must do for ranges that have infinite ends: place them where the data lie, and notice
// if the posterior is improper.
#ifndef SANOV_CORE_OPEN_RANGES_H
#define SANOV_CORE_OPEN_RANGES_H

#include <optional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "../likelihood/pool.h"
#include "density.h"
#include "parameter_map.h"

namespace sanov {

// Centres the open ranges on the largest sample's first guess, so that units make no difference.
void place_ranges(ParameterMap& map, const Terms& terms);

// The posterior is as high far out along an axis as it is near the data.
class Runaway : public std::runtime_error {
 public:
  Runaway(Index far_axis, Vector top, bool has_moved)
      : std::runtime_error("The posterior is improper."),
        axis(far_axis),
        theta(std::move(top)),
        is_off_centre(has_moved) {}

  Index axis;
  Vector theta;  // Where it is highest.
  // That is far from the centre, so the ranges may only have been badly placed.
  bool is_off_centre;
};

void place_ranges(ParameterMap& map, const Runaway& runaway);

// A density that throws a Runaway as soon as its values show one.
class WatchedDensity final : public Density {
 public:
  WatchedDensity(Density& density, const ParameterMap& map) : density_(density), map_(map) {}

  Index dimension() const override { return density_.dimension(); }
  Index rows() const override { return density_.rows(); }
  Modes modes() const override { return density_.modes(); }
  Points starts() const override { return density_.starts(); }
  bool has_edges(Index axis) const override { return density_.has_edges(axis); }

  std::vector<Value> operator()(const Points& points, double floor) override;

  // The axis to blame, if a point is remote.
  std::optional<Index> remote_axis(const double* u) const;

 private:
  Density& density_;
  const ParameterMap& map_;
  double highest_ = -kInfinity;
  std::vector<double> top_;
  Index top_row_ = 0;
};

}  // namespace sanov

#endif
