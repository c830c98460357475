#include "surface.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sanov::integration {

double to_logit(double u) { return std::log(u / (1 - u)); }

double from_logit(double z) {
  return 1 / (1 + std::exp(-std::clamp(z, kLeastLogit, kGreatestLogit)));
}

Reals from_logits(Reals z) {
  for (double& coordinate : z) coordinate = from_logit(coordinate);
  return z;
}

double log_jacobian(const Reals& z) {
  double sum = 0;
  for (const double x : z) sum -= std::abs(x) + 2 * std::log1p(std::exp(-std::abs(x)));
  return sum;
}

PosteriorFailure unverified_at(const Reals& z, Index row) {
  return PosteriorFailure(PosteriorFailure::Reason::kUnverified, 0, from_logits(z), row);
}

std::vector<Evaluation> Surface::operator()(const Batch& batch, double floor) {
  const Index size = length(batch.row);
  std::vector<Evaluation> result(size);
  if (size == 0) return result;
  monitor_.checkpoint();
  Points points{Matrix(dimension_, size), batch.row};
  for (Index i = 0; i < size; ++i) {
    // The Jacobian of each axis is u^2 exp(-z). Beyond the limits it goes on falling as it did.
    double product = 1;
    double sum = 0;
    for (Index axis = 0; axis < dimension_; ++axis) {
      const double z = batch.z[i * dimension_ + axis];
      points.u(axis, i) = from_logit(z);
      product *= z > 0 ? points.u(axis, i) : 1 - points.u(axis, i);
      sum += std::abs(z);
    }
    result[i].log_density = 2 * std::log(product) - sum;
    if (!batch.floor.empty()) floor = std::min(floor, batch.floor[i] - result[i].log_density);
  }
  const std::vector<Value> values = density_(points, floor / power_);
  for (Index i = 0; i < size; ++i) {
    Evaluation& point = result[i];
    point.value = values[i];
    point.height =
        values[i].log_prior == -kInfinity ? -kInfinity : power_ * values[i].log_density();
    if (!(point.height < kInfinity)) point.value.status = Status::kUnverified;
    if (point.has_failed()) {
      point.height = -kInfinity;
      const double* z = &batch.z[i * dimension_];
      if (!unverified_) unverified_ = unverified_at({z, z + dimension_}, batch.row[i]);
    }
    point.log_density += point.height;
  }
  return result;
}

PosteriorFailure Surface::no_mass() const {
  return unverified_.value_or(PosteriorFailure(PosteriorFailure::Reason::kNoMass));
}

}  // namespace sanov::integration
