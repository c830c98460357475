#include <cmath>
#include <utility>

#include "statistic.h"

namespace sanov {

Statistic shares(std::vector<double> from, std::vector<double> to) {
  Statistic statistic;
  statistic.size = from.size();
  for (std::size_t j = 0; j < from.size(); ++j) {
    for (const double edge : {from[j], to[j]}) {
      if (std::isfinite(edge)) statistic.breaks.push_back(edge);
    }
  }
  statistic.values = [from = std::move(from), to = std::move(to)](const std::vector<double>& points,
                                                                  std::size_t, bool, double* out) {
    for (std::size_t j = 0; j < from.size(); ++j) {
      for (const double x : points) *out++ = x > from[j] && x <= to[j] ? 1 : 0;
    }
  };
  return statistic;
}

}  // namespace sanov
