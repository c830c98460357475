// A user's density of several variables times a smooth function of a statistic that is large where
// the statistic is. It has the kinks of both, and tails as long as the covariance needs, so its
// nodes are a good start for any tilt of the density.
#ifndef SANOV_CORE_WEIGHTED_DENSITY_H
#define SANOV_CORE_WEIGHTED_DENSITY_H

#include <cstddef>
#include <vector>

#include "sums.h"
#include "user_model.h"

namespace sanov {

class WeightedDensity {
 public:
  // The statistic is standardised under the parameters `reference`.
  WeightedDensity(std::shared_ptr<Normaliser> normaliser, Sums sums, const double* reference);

  Normaliser& normaliser() { return *normaliser_; }
  const Sums& sums() const { return sums_; }

  // A typical value of each variable there; none if the model has no mass.
  const std::vector<double>& centre() const { return centre_; }

  // As an Integrand.
  void log_values(const double* theta, const std::vector<double>& points, std::size_t count,
                  double* out);

 private:
  std::shared_ptr<Normaliser> normaliser_;
  Sums sums_;
  std::vector<double> centre_;
  std::vector<double> origins_;  // Of each component.
  std::vector<double> scales_;
};

}  // namespace sanov

#endif
