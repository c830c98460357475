// The local maxima that a search has climbed. It keeps them all, however low: a second one shows
// that the density is rugged, and that a higher one may lie between the points tried so far.
#ifndef SANOV_CORE_SUMMITS_H
#define SANOV_CORE_SUMMITS_H

#include <vector>

#include "climb.h"
#include "survey.h"

namespace sanov::integration {

// A mode whose log mass is this far below the greatest is left out.
constexpr double kNegligibleMode = 25;

class Summits {
 public:
  explicit Summits(Surface& surface)
      : surface_(surface), is_light_(surface.density().modes() != Modes::kAny) {}

  const std::vector<Mode>& all() const { return modes_; }
  Index size() const { return length(modes_); }
  double height(Index i) const { return modes_[i].value - log_jacobian(modes_[i].z); }
  double log_mass() const { return log_mass_; }

  // Whether a valley parts it from those found before, and whether it also holds enough mass to
  // change a result.
  bool is_separate(Index i) const { return is_separate_[i] != 0; }
  bool is_weighty(Index i) const;

  // Heights below this could not matter even if they filled the box.
  double floor() const;

  // Climbs from each start. The first should be the most promising.
  void climb_from(std::vector<Start> starts);

  // Climbs from up to `most` of the `summits` in each row, unless they lead up to a known mode. No
  // mode below the height `least` counts as separate.
  void climb_from(const std::vector<Sighting>& summits, Index most, double least = -kInfinity);

  // Those of the `points` at which the density falls towards the nearest mode. They lie on the
  // slopes of another, even if no summit of a survey shows it.
  std::vector<Sighting> facing_away(const std::vector<Sighting>& points);

  // Those that matter, the greatest first.
  std::vector<Mode> modes() const;

 private:
  Index nearest(const Reals& z, Index row, Index among) const;
  Reals dips(const std::vector<Sighting>& points, const Indices& goals);
  bool rises_by_a_corner(const Sighting& point, const Mode& mode);
  void add(const std::vector<Mode>& climbed, double least);

  Surface& surface_;
  bool is_light_;  // Survey values are enough to link a point to a mode.
  std::vector<Mode> modes_;
  Mask is_separate_;
  double log_mass_ = -kInfinity;
};

// Those of `modes` that repeat neither each other nor the `known`, the greatest first.
std::vector<Mode> distinct_modes(const std::vector<Mode>& modes, const std::vector<Mode>& known);

}  // namespace sanov::integration

#endif
