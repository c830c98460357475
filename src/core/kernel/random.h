// Random numbers. The standard library's distributions differ between platforms; its generator and
// Boost's distributions do not.
#ifndef SANOV_CORE_RANDOM_H
#define SANOV_CORE_RANDOM_H

#include <boost/random/normal_distribution.hpp>
#include <cmath>
#include <cstdint>
#include <random>

#include "base.h"

namespace sanov {

class Random {
 public:
  explicit Random(std::uint64_t seed) : generator_(seed) {}

  // A stream of its own, for another chain.
  Random split() { return Random(generator_()); }

  // Never 0 or 1.
  double uniform() { return (static_cast<double>(generator_() >> 12U) + 0.5) * kEpsilon; }

  std::uint64_t below(std::uint64_t count) { return generator_() % count; }

  double normal() { return boost::random::normal_distribution<double>()(generator_); }

  // The log of a gamma variate, which itself underflows for a small shape (Marsaglia and Tsang, "A
  // simple method for generating gamma variables").
  double log_gamma_variate(double shape) {
    const double shrinkage = shape < 1 ? std::log(uniform()) / shape : 0;
    const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
    while (true) {
      const double z = normal();
      const double step = z / std::sqrt(9 * d);
      if (step <= -1) continue;
      const double log_v = 3 * std::log1p(step);
      if (std::log(uniform()) < z * z / 2 + d * (log_v - std::expm1(log_v))) {
        return std::log(d) + log_v + shrinkage;
      }
    }
  }

 private:
  std::mt19937_64 generator_;
};

}  // namespace sanov

#endif
