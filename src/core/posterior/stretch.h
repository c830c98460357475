// The coordinate of a lattice. Even steps in t are even in standard deviations near a peak, and
// grow geometrically away from it, so that heavy tails and wide ranges cost only a logarithm.
#ifndef SANOV_CORE_STRETCH_H
#define SANOV_CORE_STRETCH_H

#include <cmath>

namespace sanov::integration {

struct Stretch {
  static constexpr double kReach = 3.5;

  double centre;
  double scale;

  double z(double t) const {
    const double growth = std::exp(t / kReach);
    return centre + scale * kReach * (growth - 1 / growth) / 2;
  }

  double t(double z) const { return kReach * std::asinh((z - centre) / (scale * kReach)); }

  // dz / dt.
  double slope(double z) const {
    const double offset = (z - centre) / kReach;
    return std::sqrt(scale * scale + offset * offset);
  }
};

}  // namespace sanov::integration

#endif
