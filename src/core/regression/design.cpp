#include "design.h"

#include <cmath>

#include "../family/special.h"

namespace sanov::regression {
namespace {

double normal_share(double z) { return std::erfc(-z / std::sqrt(2.0)) / 2; }

}  // namespace

double Link::value(double predictor) const {
  switch (kind) {
    case Kind::kLog:
      return std::isfinite(lower) ? lower + std::exp(predictor) : upper - std::exp(predictor);
    case Kind::kLogit:
      return lower + (upper - lower) / (1 + std::exp(-predictor));
    case Kind::kProbit:
      return lower + (upper - lower) * normal_share(predictor);
    case Kind::kLogProbit:
      return lower * std::pow(upper / lower, normal_share(predictor));
    default:
      return predictor;
  }
}

double Link::predictor(double value) const {
  if (kind != Kind::kIdentity && !(value > lower && value < upper)) return std::nan("");
  switch (kind) {
    case Kind::kLog:
      return std::log(std::isfinite(lower) ? value - lower : upper - value);
    case Kind::kLogit:
      return std::log((value - lower) / (upper - value));
    case Kind::kProbit:
      return normal_lower_quantile(std::log((value - lower) / (upper - lower)));
    case Kind::kLogProbit:
      return normal_lower_quantile(std::log(std::log(value / lower) / std::log(upper / lower)));
    default:
      return value;
  }
}

Matrix predictors(const Design& design, const State& state) {
  Matrix result = design.offsets;
  for (Index g = 0; g < design.groups(); ++g) {
    design.fixed.add(g, state.coefficients.data(), result.col(g).data());
    design.varying.add(g, state.effects.col(design.cluster_of[g]).data(), result.col(g).data());
  }
  return result;
}

}  // namespace sanov::regression
