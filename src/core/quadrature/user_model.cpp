#include "user_model.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "../family/special.h"
#include "cumulative.h"

namespace sanov {
namespace {

// For one, two and three ranges.
constexpr double kTolerances[] = {1e-12, 1e-9, 1e-6};
constexpr double kLikelihoodError = 1e-4;

// Rounding, in the user's formula or beside a pole, may stop an integral short of its tolerance.
constexpr double kAcceptedError = 1e-6;
constexpr double kAcceptedFactor = 30;

// A line among many is probed at only so many of the constants.
constexpr std::size_t kConstantsAmongMany = 8;

}  // namespace

double UserModel::tolerance() const {
  const auto is_range = [](const Variable& variable) { return !variable.is_listed; };
  const double cheap = kTolerances[std::count_if(variables.begin(), variables.end(), is_range) - 1];
  return std::clamp(kLikelihoodError / n, kTolerances[0], cheap);
}

std::vector<double> UserModel::likely(const double* theta) const {
  std::vector<double> likely = constants;
  if (variables.size() > 1) likely.resize(std::min(likely.size(), kConstantsAmongMany));
  likely.insert(likely.begin(), theta, theta + parameters);
  return likely;
}

Normaliser::Normaliser(UserModel model, double tolerance, std::optional<std::size_t> first)
    : model_(std::move(model)),
      tolerance_(tolerance),
      order_(nesting_order(model_.variables, first)) {}

Nested Normaliser::nested(const double* theta) const {
  const auto integrand = [this, theta](const std::vector<double>& points, std::size_t count,
                                       double* out) {
    model_.log_kernel(theta, points, count, true, out);
  };
  return {model_.variables, order_, tolerance_, integrand, model_.likely(theta)};
}

const Branch& Normaliser::integral(const double* theta) {
  if (integral_ && std::equal(theta_.begin(), theta_.end(), theta)) return *integral_;
  const BranchPointer found = nested(theta).integrate(start_.get());
  if (found->fault) {
    if (found->fault->size() < order_.size()) model_.has_no_integral(theta);
    std::vector<double> point(order_.size());
    for (std::size_t depth = 0; depth < point.size(); ++depth) {
      point[order_[depth]] = (*found->fault)[depth];
    }
    double value = 0;
    model_.log_kernel(theta, point, 1, false, &value);
    throw std::invalid_argument("The log density at a point depends on the other points.");
  }
  theta_.assign(theta, theta + model_.parameters);
  integral_ = found;
  if (found->has_mass()) start_ = found;
  return *integral_;
}

// Far in a tail the log itself is only as precise as the rounding of the points allows.
bool Normaliser::has_converged(const Branch& branch, double log_share) const {
  const double accepted = std::max(kAcceptedError, kAcceptedFactor * tolerance_);
  return branch.error <= accepted * std::max(1.0, -log_share);
}

double Normaliser::log_total(const double* theta) {
  const Branch& found = integral(theta);
  return has_converged(found) ? found.line.log_total() : std::nan("");
}

// A formula may overflow far from the mass and from the data, and there the density is zero.
void Normaliser::log_density(const double* theta, const std::vector<double>& points, double* out) {
  const std::size_t count = points.size() / order_.size();
  if (count == 0) return;
  model_.log_kernel(theta, points, count, true, out);
  if (std::all_of(out, out + count, [](double value) { return value == -kEndless; })) return;
  const double total = log_total(theta);
  if (!std::all_of(out, out + count, [](double value) { return value < kEndless; })) {
    const Variable& first = model_.variables[order_.front()];
    Interval held;
    if (integral_->has_mass()) held = Cumulative(integral_->line, first.is_whole).surroundings();
    for (const double x : first.places) held = {std::min(held.lower, x), std::max(held.upper, x)};
    for (std::size_t i = 0; i < count; ++i) {
      const double x = points[order_.front() * count + i];
      if (out[i] < kEndless) continue;
      out[i] = -kEndless;
      if (x < held.lower || x > held.upper) continue;
      std::vector<double> point;
      for (std::size_t k = 0; k < order_.size(); ++k) point.push_back(points[k * count + i]);
      model_.log_kernel(theta, point, 1, false, out + i);
    }
  }
  for (std::size_t i = 0; i < count; ++i) out[i] = total == -kEndless ? total : out[i] - total;
}

}  // namespace sanov
