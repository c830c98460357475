// A tilt of a user's density of several variables, times a smooth function of the statistic that is
// large where the statistic is. It has the kinks of both, and tails as long as the covariance
// needs.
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

  // As an Integrand. There is one of the `multipliers` for each component, or none for no tilt.
  void log_values(const double* theta, const std::vector<double>& multipliers,
                  const std::vector<double>& points, std::size_t count, double* out);

 private:
  void weigh(const std::vector<double>& multipliers, const std::vector<double>& points,
             const std::vector<std::size_t>& rows, bool is_remote, double* out) const;

  std::shared_ptr<Normaliser> normaliser_;
  Sums sums_;
  std::vector<double> centre_;
  std::vector<double> origins_;  // Of each component.
  std::vector<double> scales_;
};

}  // namespace sanov

#endif
