// Arithmetic on vectors of SANOV_LANES doubles. Everything has internal linkage, so that the linker
// cannot hand code for one instruction set to another.
#ifndef SANOV_CORE_KERNEL_LANES_H
#define SANOV_CORE_KERNEL_LANES_H

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

#define SANOV_INLINE static inline __attribute__((always_inline)) SANOV_TARGET

namespace sanov {

using Size = std::ptrdiff_t;
using Lanes = double __attribute__((vector_size(SANOV_LANES * sizeof(double))));
using Bits = std::uint64_t __attribute__((vector_size(SANOV_LANES * sizeof(double))));

constexpr Size kLanes = SANOV_LANES;
constexpr double kNoWeight = -std::numeric_limits<double>::infinity();

// Weights below exp() of this are zero, so that their products never become slow subnormals.
constexpr double kSmallestExponent = -600;

// log(2) in two parts, the first short enough to multiply an exponent exactly.
constexpr double kLog2High = 0x1.62e42feep-1;
constexpr double kLog2Low = 0x1.a39ef35793c76p-33;

SANOV_INLINE Lanes all(double value) { return value - Lanes{}; }

SANOV_INLINE Lanes load(const double* source) {
  Lanes value;
  std::memcpy(&value, source, sizeof value);
  return value;
}

SANOV_INLINE void store(double* target, Lanes value) { std::memcpy(target, &value, sizeof value); }

SANOV_INLINE Lanes load_part(const double* source, Size size, double filler) {
  Lanes value = all(filler);
  for (Size lane = 0; lane < size; ++lane) value[lane] = source[lane];
  return value;
}

SANOV_INLINE void store_part(double* target, Size size, Lanes value) {
  for (Size lane = 0; lane < size; ++lane) target[lane] = value[lane];
}

SANOV_INLINE Lanes larger(Lanes a, Lanes b) { return a > b ? a : b; }

SANOV_INLINE Lanes lesser(Lanes a, Lanes b) { return a < b ? a : b; }

SANOV_INLINE double sum_of(Lanes value) {
  double sum = value[0];
#pragma GCC unroll 8
  for (Size lane = 1; lane < kLanes; ++lane) sum += value[lane];
  return sum;
}

SANOV_INLINE double largest_of(Lanes value) {
  double largest = value[0];
#pragma GCC unroll 8
  for (Size lane = 1; lane < kLanes; ++lane)
    largest = value[lane] > largest ? value[lane] : largest;
  return largest;
}

// exp(x) = 2^n exp(r), with exp(r) from its Chebyshev interpolant on |r| <= log(2) / 2.
SANOV_INLINE Lanes exp_of(Lanes x) {
  constexpr double c[] = {0.5000000000000001,     0.16666666666666669,    0.041666666666624164,
                          0.008333333333330065,   0.0013888888917196719,  0.00019841269863040545,
                          2.4801521322368692e-05, 2.7557268480310024e-06, 2.7620075879983367e-07,
                          2.5100375832561234e-08};
  // Adding 1.5 * 2^52 rounds to a whole number and leaves it in the low bits.
  constexpr double kRound = 0x1.8p52;
  const Lanes rounded = x * 0x1.71547652b82fep0 + kRound;
  const Lanes n = rounded - kRound;
  const Lanes r = (x - n * kLog2High) - n * kLog2Low;
  const Lanes r2 = r * r;
  const Lanes r4 = r2 * r2;
  const Lanes low = (c[0] + c[1] * r) + (c[2] + c[3] * r) * r2;
  const Lanes middle = (c[4] + c[5] * r) + (c[6] + c[7] * r) * r2;
  const Lanes high = c[8] + c[9] * r;
  const Lanes near_one = (1.0 + r) + r2 * (low + r4 * (middle + r4 * high));
  const Bits scaled = reinterpret_cast<Bits>(near_one) + (reinterpret_cast<Bits>(rounded) << 52);
  return reinterpret_cast<Lanes>(scaled & reinterpret_cast<Bits>(x >= kSmallestExponent));
}

// 1 + x = 2^n (1 + f) with 1 + f between sqrt(1/2) and sqrt(2), and log(1 + f) = 2 atanh(s).
SANOV_INLINE Lanes log1p_of(Lanes x) {
  constexpr double c[] = {0.666666666666667,   0.3999999999989931, 0.2857142862606338,
                          0.22222211120449298, 0.1818289017031397, 0.15331686868638428,
                          0.14616878919029822};
  constexpr std::uint64_t kRootHalf = 0x3fe6a09e667f3bcd;
  constexpr std::uint64_t kTwoTo52 = 0x4330000000000000;
  const Bits bits = reinterpret_cast<Bits>(1.0 + x);
  const Bits exponent = (bits - kRootHalf) >> 52;
  const Lanes n = reinterpret_cast<Lanes>(exponent | kTwoTo52) - 0x1p52;
  const Lanes reduced = reinterpret_cast<Lanes>(bits - (exponent << 52)) - 1.0;
  // A small x is f itself, with none of its digits lost to the 1.
  const Lanes f = n == 0.0 ? x : reduced;
  const Lanes s = f / (2.0 + f);
  const Lanes t = s * s;
  const Lanes t2 = t * t;
  const Lanes series =
      ((c[0] + c[1] * t) + (c[2] + c[3] * t) * t2) + ((c[4] + c[5] * t) + c[6] * t2) * (t2 * t2);
  const Lanes result = n * 0x1.62e42fefa39efp-1 + s * (2.0 + t * series);
  return x < -kNoWeight ? result : x;
}

}  // namespace sanov

#endif
