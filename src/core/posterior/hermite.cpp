// Gauss-Hermite rules about one mode. Two of different sizes tell whether they are enough.
#include <algorithm>
#include <cmath>

#include "integrators.h"

namespace sanov::integration {
namespace {

// For the standard normal. The weights are divided by its density, up to a constant.
struct HermiteRule {
  // `squares` are those of the roots that are not negative, and `lower` is the polynomial before.
  HermiteRule(const Reals& squares, double (*lower)(double)) {
    for (const double square : squares) {
      if (square > 0) nodes.push_back(-std::sqrt(square));
      nodes.push_back(std::sqrt(square));
    }
    std::sort(nodes.begin(), nodes.end());
    double total = 0;
    for (const double x : nodes) total += 1 / (lower(x) * lower(x));
    for (const double x : nodes) {
      log_weights.push_back((x * x + std::log(kTwoPi)) / 2 - std::log(total * lower(x) * lower(x)));
    }
  }

  Reals nodes;
  Reals log_weights;
};

// The rule's log mass, and then the mean and the SD of each whitened axis.
Reals apply_rule(const HermiteRule& rule, Surface& surface, const Mode& mode,
                 Posterior& posterior) {
  const Index axes = surface.dimension();
  const Index order = length(rule.nodes);
  const auto size = static_cast<Index>(std::lround(std::pow(order, axes)));
  Batch batch;
  Reals scores(size * axes);
  Reals weights(size, mode.root.log_determinant());
  for (Index i = 0; i < size; ++i) {
    for (Index axis = 0, rest = i; axis < axes; ++axis, rest /= order) {
      scores[i * axes + axis] = rule.nodes[rest % order];
      weights[i] += rule.log_weights[rest % order];
    }
    batch.add(mode.z, mode.row);
    mode.root.add_product(&scores[i * axes], &batch.z[i * axes]);
  }
  const std::vector<Evaluation> results = surface(batch, -kInfinity);
  std::vector<Value> values;
  Indices kept;
  double total = 0;
  for (Index i = 0; i < size; ++i) {
    if (!(results[i].log_density > -kInfinity)) return {};
    total += weights[i] = std::exp(weights[i] + results[i].log_density - mode.value);
    values.push_back(results[i].value);
    kept.push_back(i);
  }
  Reals figures{mode.value + std::log(total)};
  for (double& weight : weights) weight /= total;
  for (Index axis = 0; axis < axes; ++axis) {
    double mean = 0;
    double square = 0;
    for (Index i = 0; i < size; ++i) {
      mean += weights[i] * scores[i * axes + axis];
      square += weights[i] * scores[i * axes + axis] * scores[i * axes + axis];
    }
    figures.insert(figures.end(), {mean, std::sqrt(square - mean * mean)});
  }
  posterior = {};
  posterior.log_evidence = figures[0];
  posterior.weight = weights;
  set_nodes(posterior, batch, values, kept);
  return figures;
}

}  // namespace

Posterior integrate_near_mode(Surface& surface, const Mode& mode) {
  static const HermiteRule four({3 - std::sqrt(6.0), 3 + std::sqrt(6.0)},
                                [](double x) { return x * (x * x - 3); });
  static const HermiteRule five({0, 5 - std::sqrt(10.0), 5 + std::sqrt(10.0)},
                                [](double x) { return x * x * (x * x - 6) + 3; });
  Posterior posterior;
  const Reals rough = apply_rule(four, surface, mode, posterior);
  const Reals fine = rough.empty() ? rough : apply_rule(five, surface, mode, posterior);
  if (fine.empty() || !std::isfinite(fine[0]))
    throw PosteriorFailure(PosteriorFailure::Reason::kLargeError, 1);
  for (Index i = 0; i < length(fine); ++i)
    posterior.error = std::max(posterior.error, std::abs(fine[i] - rough[i]));
  return posterior;
}

}  // namespace sanov::integration
