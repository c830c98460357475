#include "truncated_gaussian.h"

#include <algorithm>
#include <cmath>

#include "../family/special.h"

namespace sanov {
namespace {

// An exponent that changes by less than this from the middle of the interval has a short series.
constexpr double kNearlyFlat = 0.5;

// So has a tail whose precision is less than this times its squared slope.
constexpr double kNearlyExponential = 2e-3;

// What lies beyond such a drop in the exponent does not count.
constexpr double kDropToNothing = 20;

// The integrals of 1, t and t^2 times exp(-fall * t - precision * t^2 / 2) from 0.
struct RawMoments {
  double total;
  double first;
  double second;
};

RawMoments exponential_tail(double fall, double precision) {
  const double unit = 1 / fall;
  const double r = precision * unit * unit;
  return {unit * (1 - r * (1 - r * (3 - r * (15 - 105 * r)))),
          unit * unit * (1 - r * (3 - r * (15 - 105 * r))),
          unit * unit * unit * (2 - r * (12 - r * (90 - 840 * r)))};
}

// Up to `width`, where fall >= 0.
RawMoments falling_side(double fall, double precision, double width) {
  const double drop = width * (fall + precision * width / 2);
  const double end = drop < kDropToNothing ? std::exp(-drop) : 0;
  if (precision < kNearlyExponential * fall * fall) {
    const RawMoments all = exponential_tail(fall, precision);
    if (end == 0) return all;
    const RawMoments rest = exponential_tail(fall + precision * width, precision);
    return {all.total - end * rest.total, all.first - end * (rest.first + width * rest.total),
            all.second - end * (rest.second + width * (2 * rest.first + width * rest.total))};
  }
  const double root = std::sqrt(precision / 2);
  const double z = fall / (2 * root);
  const double beyond = end > 0 ? std::erfc(z + width * root) : 0;
  const double share = fall == 0 ? 1 - beyond : std::exp(z * z) * (std::erfc(z) - beyond);
  const double total = share * std::sqrt(kPi) / (2 * root);
  const double first = (1 - end - fall * total) / precision;
  return {total, first, (total - fall * first - (end > 0 ? width * end : 0)) / precision};
}

}  // namespace

TruncatedGaussian truncated_gaussian(double slope, double precision, double low, double high) {
  const auto height = [&](double t) { return t * (slope - precision * t / 2); };
  const double half = (high - low) / 2;
  const double middle = low + half;
  const double rise = (slope - precision * middle) * half;
  const double bend = precision * half * half;
  if (std::abs(rise) + std::sqrt(bend) < kNearlyFlat) {
    const double square = rise * rise;
    const double log_mean =
        (square - bend) / 6 + (bend * bend - 2 * square * bend - square * square / 2) / 90;
    return {height(middle) + log_mean + (half > 0 ? std::log(2 * half) : 0),
            middle + half * rise * (15 - 2 * bend - square) / 45,
            half * half * (15 - 2 * bend - 3 * square) / 45};
  }
  const double mode = slope / precision;
  const double top = std::clamp(mode, low, high);
  const double fall = top == mode ? 0 : std::abs(slope - precision * top);
  const RawMoments below = top > low ? falling_side(fall, precision, top - low) : RawMoments{};
  const RawMoments above = top < high ? falling_side(fall, precision, high - top) : RawMoments{};
  const double total = below.total + above.total;
  const double shift = (above.first - below.first) / total;
  return {height(top) + std::log(total), top + shift,
          (below.second + above.second) / total - shift * shift};
}

}  // namespace sanov
