#include <algorithm>
#include <cmath>
#include <utility>

#include "statistic.h"

namespace sanov {

Statistic log_ratios(FamilyPointer family, std::vector<std::vector<double>> anchors,
                     std::vector<double> coefficients) {
  Statistic statistic;
  statistic.size = coefficients.size() / anchors.size();
  for (const std::vector<double>& anchor : anchors) {
    const std::vector<double> kinks = family->kinks(anchor.data());
    statistic.breaks.insert(statistic.breaks.end(), kinks.begin(), kinks.end());
    statistic.landmarks.push_back(family->landmarks(anchor.data()));
  }
  statistic.cancelled = [family, anchors, coefficients](double x, double* out) {
    const LogDensity density =
        family->density_at({family->traits().support.is_whole ? std::round(x) : x});
    for (std::size_t i = 0; i < coefficients.size(); ++i) {
      double log_density = 0;
      density(anchors[i % anchors.size()].data(), &log_density);
      if (std::isfinite(log_density))
        out[i / anchors.size()] += std::abs(coefficients[i]) * (1 + std::abs(log_density));
    }
  };
  statistic.values = [family = std::move(family), anchors = std::move(anchors),
                      coefficients = std::move(coefficients)](
                         const std::vector<double>& points, std::size_t count, bool, double* out) {
    const std::size_t size = coefficients.size() / anchors.size();
    const LogDensity density = family->density_at(points);
    std::vector<double> log_density(count);
    std::fill_n(out, count * size, 0.0);
    for (std::size_t a = 0; a < anchors.size(); ++a) {
      density(anchors[a].data(), log_density.data());
      for (std::size_t j = 0; j < size; ++j) {
        const double coefficient = coefficients[j * anchors.size() + a];
        for (std::size_t i = 0; i < count && coefficient != 0; ++i) {
          out[j * count + i] += coefficient * log_density[i];
        }
      }
    }
  };
  return statistic;
}

}  // namespace sanov
