#include "start.h"

#include <algorithm>
#include <cmath>

namespace sanov::regression {
namespace {

constexpr int kMostNewtonSteps = 60;
constexpr int kMostStepHalvings = 12;
constexpr double kLeastGain = 0.05;

// Differences span this share of a standard error, but no more than this share of a unit.
constexpr double kDifference = 0.3;

}  // namespace

void for_each_group(Index groups, const Resources& resources,
                    const std::function<void(Index)>& task) {
  parallel_for(groups, resources.threads, resources.monitor, [&](Index group) {
    resources.monitor.checkpoint();
    task(group);
  });
}

Matrix own_predictors(const std::vector<Group>& groups, const Parameters& parameters) {
  Matrix result = Matrix::Constant(length(parameters.links), length(groups), std::nan(""));
  for (Index g = 0; g < result.cols(); ++g) {
    const std::vector<std::vector<double>>& starts = groups[g].term().traits().starts;
    for (Index k = 0; k < result.rows() && !starts.empty(); ++k) {
      if (length(starts[0]) != parameters.typical.size()) break;
      result(k, g) = parameters.links[k].predictor(starts[0][parameters.places[k]]);
    }
  }
  return result;
}

double finite_median(const Vector& values, double otherwise) {
  std::vector<double> finite;
  for (Index i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i])) finite.push_back(values[i]);
  }
  if (finite.empty()) return otherwise;
  const auto middle = finite.begin() + length(finite) / 2;
  std::nth_element(finite.begin(), middle, finite.end());
  return *middle;
}

std::optional<State> find_mode(Landscape& landscape, const Matrix& starts, const Vector& units,
                               const Resources& resources) {
  const Design& design = landscape.design;
  const Index q = design.varying.size();
  std::vector<ExactLikelihood> exact;
  exact.reserve(landscape.groups.size());
  for (const Group& group : landscape.groups) exact.push_back(group.exact());

  const auto log_density = [&](const State& state) {
    const Matrix at = predictors(design, state);
    Vector values(design.groups());
    for_each_group(values.size(), resources,
                   [&](Index g) { values[g] = exact[g](at.col(g).data()); });
    return values.sum() - (state.coefficients.squaredNorm() + state.effects.squaredNorm()) / 2;
  };
  const auto expand = [&](const Matrix& at) {
    for_each_group(design.groups(), resources, [&](Index g) {
      Quadratic& quadratic = landscape.groups[g].quadratic;
      const double n = landscape.groups[g].term().traits().n;
      Matrix steps = Matrix::Zero(units.size(), units.size());
      for (Index k = 0; k < units.size(); ++k) {
        const double bend =
            quadratic.centre.size() > 0 ? quadratic.curvature(k, k) : n / units[k] / units[k];
        steps(k, k) = kDifference * std::min(units[k], 1 / std::sqrt(bend));
      }
      quadratic = Quadratic(std::ref(exact[g]), at.col(g), steps);
    });
    landscape.equations = NormalEquations(design, landscape.groups);
  };

  State state{Vector::Zero(count_coordinates(design.blocks)), Vector::Zero(design.fixed.size()),
              Matrix::Zero(q, design.clusters())};
  double height = log_density(state);
  if (std::isnan(height)) height = -kInfinity;
  expand(starts);
  for (int steps = 0; steps < kMostNewtonSteps; ++steps) {
    Conditional conditional;
    if (!conditional.compute(design, landscape.equations, state.spread)) break;
    State next = state;
    next.coefficients = conditional.coefficients(Vector::Zero(design.fixed.size()));
    Vector log_priors;
    conditional.effects(next.coefficients, Matrix::Zero(q, state.effects.cols()), next.effects,
                        log_priors);
    double gain = 0;
    for (int halvings = 0; halvings < kMostStepHalvings; ++halvings) {
      if (const double value = log_density(next); value > height) {
        gain = value - std::exchange(height, value);
        state = next;
        break;
      }
      next.coefficients = (next.coefficients + state.coefficients) / 2;
      next.effects = (next.effects + state.effects) / 2;
    }
    if (!std::isfinite(height)) return std::nullopt;
    // The first quadratics were at the groups' own values, and need not point uphill.
    if (steps > 0 && gain < kLeastGain) break;
    expand(predictors(design, state));
  }
  if (!std::isfinite(height)) return std::nullopt;
  return state;
}

}  // namespace sanov::regression
