#include <algorithm>
#include <utility>

#include "statistic.h"

namespace sanov {

Statistic moments(std::vector<int> powers, double centre) {
  Statistic statistic;
  statistic.size = powers.size();
  const auto place = [&](int power) -> std::size_t {
    return std::find(powers.begin(), powers.end(), power) - powers.begin();
  };
  if (place(1) < powers.size()) {
    statistic.powers = {centre, place(1), {}};
    if (place(2) < powers.size()) statistic.powers->second = place(2);
  }
  statistic.values = [powers = std::move(powers), centre](const std::vector<double>& points,
                                                          std::size_t, bool, double* out) {
    for (const int power : powers) {
      for (const double x : points) {
        double value = 1;
        for (int k = 0; k < power; ++k) value *= x - centre;
        *out++ = value;
      }
    }
  };
  return statistic;
}

}  // namespace sanov
