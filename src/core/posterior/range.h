// A continuous parameter's range, as an image of the unit interval, and the prior that it implies.
#ifndef SANOV_CORE_RANGE_H
#define SANOV_CORE_RANGE_H

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "../kernel/base.h"

namespace sanov {

enum class RangePrior : std::uint8_t {
  kEven,           // Flat in the value, or in its log if the range says so.
  kFlat,           // Flat in the value, for a density that is given elsewhere.
  kJeffreysRate,   // value ^ (-1 / 2).
  kJeffreysShare,  // The arcsine law.
  kNormal,         // The coordinate is normal about the range's own centre.
  kNearData        // The same, about the centre that the data give it.
};

// A finite range is a linear image of the interval, or its log is. An open range, which has an
// infinite end, has a coordinate that covers the line: the value, or the log of its distance from
// the finite end. The logit of the position is that coordinate, centred, scaled and bent by sinh.
struct ParameterRange {
  Index parameter = 0;
  double lower = 0;
  double upper = 1;
  bool is_log = false;
  RangePrior prior = RangePrior::kEven;
  double width = 0;  // The SD of a normal prior, in units of `scale`.
  double centre = 0;
  double scale = 1;
  double remote = 0;  // For an open range: a factor from the centre, in logs, that counts as far.
  Index unit = -1;    // For a location: the parameter that is its scale.

  bool is_open() const { return std::isinf(lower) || std::isinf(upper); }
  bool is_line() const { return std::isinf(lower) && std::isinf(upper); }
  bool may_be_improper() const { return is_open() && width == 0; }

  double value(double position) const;
  double position(double value) const;

  // Of the position. An improper prior has density one in the coordinate, or in what it is flat in.
  double log_prior(double position) const;

  // For an open range: how far out a position is, as a multiple of `remote`.
  double remoteness(double position) const;

  // For an open range: moves its middle to a value, if that is inside it.
  void centre_on(double value);

 private:
  double bend() const;
  double offset(double position) const;
  double coordinate(double value) const;
  double scaled(double value) const { return is_log ? std::log(value) : value; }
};

}  // namespace sanov

#endif
