#include "range.h"

#include "../family/special.h"
#include "surface.h"

namespace sanov {
namespace {

// An open range ends at this logit, where positions near 1 still have a few digits.
constexpr double kLastLogit = 30;

// Logits up to these are nearly linear in the coordinate. So a location reaches 3e8 of its scale,
// and a log 445 either way. Under a normal prior it need not reach far, and ridges stay straight.
constexpr double kLocationBend = 1.5;
constexpr double kLogBend = 6;
constexpr double kNoBend = 1e3;

constexpr double kLargestLog = 690;

double bounded_logit(double position) {
  return std::clamp(integration::to_logit(position), -kLastLogit, kLastLogit);
}

}  // namespace

double ParameterRange::bend() const {
  if (width > 0) return kNoBend;
  return is_line() ? kLocationBend : kLogBend;
}

double ParameterRange::offset(double position) const {
  return bend() * std::sinh(bounded_logit(position) / bend());
}

double ParameterRange::coordinate(double value) const {
  if (is_line()) return value;
  return std::isinf(upper) ? std::log(value - lower) : -std::log(upper - value);
}

double ParameterRange::value(double position) const {
  if (!is_open()) {
    const double start = scaled(lower);
    const double along = start + position * (scaled(upper) - start);
    return std::clamp(is_log ? std::exp(along) : along, lower, upper);
  }
  const double along = centre + scale * offset(position);
  if (is_line()) return along;
  const double bounded = std::clamp(along, -kLargestLog, kLargestLog);
  return std::isinf(upper) ? lower + std::exp(bounded) : upper - std::exp(-bounded);
}

double ParameterRange::position(double value) const {
  value = std::clamp(value, lower, upper);
  if (!is_open()) return (scaled(value) - scaled(lower)) / (scaled(upper) - scaled(lower));
  const double logit = bend() * std::asinh((coordinate(value) - centre) / (scale * bend()));
  return integration::from_logit(std::clamp(logit, -kLastLogit, kLastLogit));
}

double ParameterRange::log_prior(double position) const {
  if (!is_open() && prior != RangePrior::kJeffreysShare) return 0;
  const double log_slope = std::log(position * (1 - position));
  if (!is_open()) return -log_slope / 2 - std::log(kPi);
  if (!(std::abs(bounded_logit(position)) < kLastLogit)) return -kInfinity;
  const double away = offset(position);
  const double log_jacobian = std::log1p((away / bend()) * (away / bend())) / 2 - log_slope;
  if (prior == RangePrior::kNormal || prior == RangePrior::kNearData) {
    return log_jacobian - (away / width) * (away / width) / 2 - std::log(width) - kLogRootTwoPi;
  }
  const double along = (centre + scale * away) * (std::isinf(upper) ? 1 : -1);
  const double even = log_jacobian + std::log(scale);
  if (is_line()) return even;
  if (prior == RangePrior::kJeffreysRate) return even + along / 2;
  if (prior == RangePrior::kFlat || !is_log) return even + along;
  return lower == 0 ? even : even + along - std::log(value(position));
}

double ParameterRange::remoteness(double position) const {
  const double away = std::abs(offset(position));
  return (is_line() ? std::log1p(away) : away) / remote;
}

void ParameterRange::centre_on(double value) {
  if (const double along = coordinate(value); std::isfinite(along)) centre = along;
}

}  // namespace sanov
