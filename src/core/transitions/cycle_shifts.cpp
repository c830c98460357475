#include "cycle_shifts.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace sanov {
namespace {

// The weights are log-concave, so the tail beyond one that is this share of the mode's is as small.
constexpr double kNegligibleWeight = 1e-10;

}  // namespace

double CycleShifts::log_total(const Cycle& cycle, const Index* table, double log_odds, double odds,
                              const Vector& log_factorials) {
  Index lowest = std::numeric_limits<Index>::min();
  Index highest = std::numeric_limits<Index>::max();
  for (const Swap& swap : cycle) {
    lowest = std::max(lowest, -table[swap.gains]);
    highest = std::min(highest, table[swap.loses]);
  }
  // The weights of the next shift and of this one are in the ratio of these.
  const auto weigh = [&](Index shift) {
    std::pair<double, double> products{odds, 1};
    for (const Swap& swap : cycle) {
      products.first *= static_cast<double>(table[swap.loses] - shift);
      products.second *= static_cast<double>(table[swap.gains] + shift + 1);
    }
    return products;
  };
  mode_ = lowest;
  for (Index limit = highest; mode_ < limit;) {
    const Index middle = mode_ + (limit - mode_) / 2;
    const auto [next, current] = weigh(middle);
    mode_ = next > current ? middle + 1 : mode_;
    limit = next > current ? limit : middle;
  }

  weights_.assign(1, 1);
  double total = 1;
  double weight = 1;
  for (Index shift = mode_; shift < highest && weight > kNegligibleWeight; ++shift) {
    const auto [next, current] = weigh(shift);
    weight *= next / current;
    total += weights_.emplace_back(weight);
  }
  above_ = length(weights_) - 1;
  weight = 1;
  for (Index shift = mode_; shift > lowest && weight > kNegligibleWeight; --shift) {
    const auto [current, previous] = weigh(shift - 1);
    weight *= previous / current;
    total += weights_.emplace_back(weight);
  }
  total_ = total;

  double log_peak = static_cast<double>(mode_) * log_odds;
  for (const Swap& swap : cycle) {
    log_peak -=
        log_factorials[table[swap.gains] + mode_] + log_factorials[table[swap.loses] - mode_];
  }
  return lowest == highest ? log_peak : log_peak + std::log(total);
}

Index CycleShifts::draw(double uniform) const {
  double left = uniform * total_;
  Index i = 0;
  for (; i + 1 < terms() && left > weights_[i]; ++i) left -= weights_[i];
  return mode_ + (i <= above_ ? i : above_ - i);
}

}  // namespace sanov
