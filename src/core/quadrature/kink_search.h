// Narrows a stretch in which a density is rough down to the cause: a kink, or a narrow peak. The
// caller evaluates the density, so that many searches can share one call of a user's function.
#ifndef SANOV_CORE_KINK_SEARCH_H
#define SANOV_CORE_KINK_SEARCH_H

#include <cstdint>
#include <vector>

#include "segments.h"

namespace sanov {

class KinkSearch {
 public:
  enum class State : std::uint8_t { kSearching, kNothing, kPeak, kKink };

  // Looks in and just around `place`, within `limits`, until the mass in its bracket is negligible.
  KinkSearch(const Panel& place, Interval limits, int sections, double log_negligible);

  State state() const { return state_; }
  const std::vector<double>& points() const { return points_; }
  Interval bracket() const { return {bracket_.from, bracket_.to}; }

  // From the log density at the points.
  void narrow(std::vector<double> values);

  // At one of `likely` if the bracket holds any, since a pole needs its very place.
  Kink kink(const std::vector<double>& likely) const;

 private:
  void lay(Panel bracket);

  Panel bracket_;
  std::vector<double> points_;
  double width_ = 1;  // As a share of the first.
  double log_negligible_;
  State state_ = State::kSearching;
};

}  // namespace sanov

#endif
