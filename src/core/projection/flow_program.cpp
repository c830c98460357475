#include "flow_program.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "../kernel/kernel.h"

namespace sanov::chain {
namespace {

// Gives a component that is constant on the mesh a finite multiplier.
constexpr double kFlowRidge = 1e-12;

// A row that cannot be left within the window has this much slack, whatever the multipliers.
constexpr double kDeadEnd = -1e3;

// A step is cut until the rows' departure from linearity is below this share of the expected gain,
// and below this relative entropy for each observation.
constexpr double kSufficientGain = 0.9;
constexpr double kTrust = 0.7;
constexpr int kCuts = 60;

// Even an empty row counts for this much there, so that no step wrecks the tails.
constexpr double kLeastWeight = 1e-3;

double dot(const Doubles& a, const double* b) {
  return std::inner_product(a.begin(), a.end(), b, 0.0);
}

}  // namespace

FlowProgram::FlowProgram(const Mesh& mesh, const FlowProblem& problem, FlowPoint start)
    : mesh_(mesh),
      problem_(problem),
      states_(mesh.states().size()),
      components_(problem.lower.size()),
      point_(std::move(start)) {
  for (std::size_t j = 0; j < components_; ++j) {
    if (problem.lower[j] < problem.upper[j]) bounded_.push_back(j);
  }
  bound_weights_.assign(2 * bounded_.size(), 0.5);
  exponents_ = effects(variables());
  for (std::size_t i = 0; i < exponents_.size(); ++i) exponents_[i] += mesh.cells().log_p[i];
  tilt(exponents_, shares_, log_sums_);
}

Doubles FlowProgram::variables() const {
  Doubles all = point_.potential;
  all.push_back(point_.level);
  all.insert(all.end(), point_.multipliers.begin(), point_.multipliers.end());
  return all;
}

Doubles FlowProgram::effects(const Doubles& direction) const {
  const MeshCells& cells = mesh_.cells();
  const double* multipliers = direction.data() + states_ + 1;
  Doubles sums(cells.log_p.size());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const Stencil& near = cells.stencils[i];
    const double* g = &direction[near.first];
    double sum = (near.weights[0] * g[0] + near.weights[1] * g[1]) +
                 (near.weights[2] * g[2] + near.weights[3] * g[3]);
    for (std::size_t j = 0; j < components_; ++j)
      sum += multipliers[j] * cells.h[i * components_ + j];
    sums[i] = sum;
  }
  return sums;
}

void FlowProgram::tilt(const Doubles& exponents, Doubles& shares, Doubles& log_sums) const {
  const std::vector<std::size_t>& starts = mesh_.cells().row_start;
  shares = exponents;
  log_sums.assign(states_, -kEndless);
  for (std::size_t state = 0; state < states_; ++state) {
    const auto size = static_cast<std::ptrdiff_t>(starts[state + 1] - starts[state]);
    if (size == 0) continue;
    double* row = &shares[starts[state]];
    const double largest = kernel().range(row, size).most;
    const double sum = kernel().exp(row, size, largest);
    log_sums[state] = largest + std::log(sum);
    std::for_each(row, row + size, [scale = 1 / sum](double& share) { share *= scale; });
  }
}

double FlowProgram::residual(std::size_t state) const {
  if (log_sums_[state] == -kEndless) return kDeadEnd;
  return log_sums_[state] - problem_.forget * point_.potential[state] - point_.level;
}

double FlowProgram::objective() const {
  const Doubles& g = point_.potential;
  double sum = dot(problem_.net, g.data()) - problem_.n * point_.level;
  for (std::size_t i = 0; i < states_; ++i)
    sum -= g[i] * dot(g, &problem_.penalty[i * states_]) / 2;
  for (const std::size_t j : bounded_) {
    const double bound = point_.multipliers[j] > 0 ? problem_.lower[j] : problem_.upper[j];
    if (std::isfinite(bound)) sum += problem_.n * point_.multipliers[j] * bound;
  }
  return sum;
}

// A slack row has only the occupancy that the barrier gives it, and adds nothing.
double FlowProgram::value() const {
  double sum = objective();
  for (std::size_t i = 0; i < states_; ++i) {
    sum -= point_.occupancy[i] * residual(i) +
           std::min(kBarrier, -point_.occupancy[i] * std::min(residual(i), 0.0));
  }
  return sum;
}

bool FlowProgram::is_unbounded() const {
  double worst = -kEndless;
  for (std::size_t i = 0; i < states_; ++i) worst = std::max(worst, residual(i));
  return objective() - problem_.n * worst > problem_.n * (1 + mesh_.cells().dearest);
}

// The row's means go into the jacobian. The hessian gets its second moments, which for the
// components are central, since a far row's mean could round its variance away.
void FlowProgram::add_row(std::size_t state, Quadratic& model) const {
  const MeshCells& cells = mesh_.cells();
  const std::size_t first = cells.row_start[state];
  const std::size_t last = cells.row_start[state + 1];
  const std::size_t offset = states_ + 1;
  const double occupancy = point_.occupancy[state];
  for (std::size_t j = 0; j < components_; ++j) {
    double mean = 0;
    for (std::size_t i = first; i < last; ++i) mean += shares_[i] * cells.h[i * components_ + j];
    model.jacobian(state, offset + j) = mean;
  }
  for (std::size_t i = first; i < last; ++i) {
    if (shares_[i] == 0) continue;
    const Stencil& near = cells.stencils[i];
    const double flow = occupancy * shares_[i];
    for (std::size_t a = 0; a < kStencilSize; ++a) {
      model.jacobian(state, near.first + a) += shares_[i] * near.weights[a];
      double* column = &model.hessian(near.first, near.first + a);
      for (std::size_t b = a; b < kStencilSize; ++b)
        column[b] += flow * near.weights[a] * near.weights[b];
    }
    const double* h = cells.h.data() + i * components_;
    for (std::size_t j = 0; j < components_; ++j) {
      const double moved = flow * (h[j] - model.jacobian(state, offset + j));
      for (std::size_t a = 0; a < kStencilSize; ++a) {
        model.hessian(offset + j, near.first + a) += moved * near.weights[a];
      }
      for (std::size_t k = j; k < components_; ++k) {
        model.hessian(offset + k, offset + j) += moved * (h[k] - model.jacobian(state, offset + k));
      }
    }
  }
}

// An interval has a variable for what it costs the dual, which is at least -n * multiplier * bound
// for either bound. With an infinite bound, that only fixes the multiplier's sign.
void FlowProgram::add_bounds(Quadratic& model) const {
  for (std::size_t b = 0; b < bounded_.size(); ++b) {
    const std::size_t j = bounded_[b];
    const std::size_t cost = states_ + 1 + components_ + b;
    model.gradient[cost] = 1;
    for (const std::size_t side : {0, 1}) {
      const double bound = side == 0 ? problem_.lower[j] : problem_.upper[j];
      const std::size_t row = states_ + 2 * b + side;
      const double slope = -problem_.n * std::clamp(bound, -1.0, 1.0);
      model.jacobian(row, states_ + 1 + j) = slope;
      model.jacobian(row, cost) = -1 / std::max(std::abs(bound), 1.0);
      model.residuals[row] = slope * point_.multipliers[j];
    }
  }
}

Quadratic FlowProgram::linearise() const {
  Quadratic model(states_ + 1 + components_ + bounded_.size(), states_ + 2 * bounded_.size());
  for (std::size_t state = 0; state < states_; ++state) add_row(state, model);
  Doubles negated = point_.occupancy;
  for (double& weight : negated) weight = -weight;
  model.add_outer_products(std::move(negated), states_);
  for (std::size_t j = 0; j < states_; ++j) {
    const double* penalty = &problem_.penalty[j * states_];
    for (std::size_t i = j; i < states_; ++i) model.hessian(i, j) += penalty[i];
    model.gradient[j] = dot(point_.potential, penalty) - problem_.net[j];
    model.residuals[j] = residual(j);
    if (log_sums_[j] == -kEndless) continue;
    model.jacobian(j, j) -= problem_.forget;
    model.jacobian(j, states_) = -1;
  }
  model.gradient[states_] = problem_.n;
  // A constant added to the potential changes nothing, so one state's is held.
  const auto busiest = std::max_element(point_.occupancy.begin(), point_.occupancy.end());
  const auto held = static_cast<std::size_t>(busiest - point_.occupancy.begin());
  model.hessian(held, held) += problem_.n;
  for (std::size_t j = states_; j < model.variables(); ++j)
    model.hessian(j, j) += kFlowRidge * problem_.n;
  add_bounds(model);
  return model;
}

FlowProgram::Step FlowProgram::step() {
  const Quadratic model = linearise();
  Doubles weights = point_.occupancy;
  weights.insert(weights.end(), bound_weights_.begin(), bound_weights_.end());
  bool is_solved = false;
  const Doubles direction = model.solve(weights, is_solved);
  const Doubles expected = model.changes(direction);
  const Doubles changes = effects(direction);
  double gain = model.curvature(direction);
  for (std::size_t i = 0; i < states_; ++i) gain += weights[i] * std::max(residual(i), 0.0);
  if (!std::isfinite(gain)) return {std::nan(""), false};

  Doubles exponents(exponents_.size());
  Doubles log_sums;
  double length = 1;
  double departure = 0;
  for (int cut = 0; cut < kCuts; ++cut) {
    for (std::size_t i = 0; i < exponents.size(); ++i)
      exponents[i] = exponents_[i] + length * changes[i];
    tilt(exponents, shares_, log_sums);
    departure = 0;
    for (std::size_t i = 0; i < states_; ++i) {
      if (log_sums[i] == -kEndless) continue;
      const double linear = expected[i] + problem_.forget * direction[i] + direction[states_];
      departure += std::max({weights[i], point_.occupancy[i], kLeastWeight}) *
                   (log_sums[i] - log_sums_[i] - length * linear);
    }
    const double allowed =
        std::min(kSufficientGain * length * gain + kLeastWeight, kTrust * problem_.n);
    if (departure <= allowed) break;
    length *= departure < kEndless ? std::clamp(std::sqrt(allowed / departure), 0.1, 0.7) : 0.1;
  }

  exponents_ = std::move(exponents);
  log_sums_ = std::move(log_sums);
  for (std::size_t i = 0; i < states_; ++i) {
    point_.potential[i] += length * direction[i];
    point_.occupancy[i] += length * (weights[i] - point_.occupancy[i]);
  }
  point_.level += length * direction[states_];
  for (std::size_t j = 0; j < components_; ++j)
    point_.multipliers[j] += length * direction[states_ + 1 + j];
  std::copy(weights.begin() + static_cast<std::ptrdiff_t>(states_), weights.end(),
            bound_weights_.begin());
  return {std::max(gain, departure), is_solved && length == 1};
}

Sensitivity FlowProgram::sensitivity() {
  const Quadratic model = linearise();
  const Doubles root = model.factor(point_.occupancy);
  const std::size_t size = model.variables();
  const std::size_t offset = states_ + 1;
  Sensitivity result{Doubles(components_ * components_), {}};
  for (std::size_t j = 0; j < components_; ++j) {
    const double* row = &root[(offset + j) * size + offset];
    for (std::size_t k = 0; k <= j; ++k) {
      result.covariance[j * components_ + k] = result.covariance[k * components_ + j] =
          std::inner_product(row, row + k + 1, &root[(offset + k) * size + offset], 0.0);
    }
    Doubles direction(offset + components_);
    direction[offset + j] = 1;
    back_substitute(root, size, direction);
    result.directions.push_back(std::move(direction));
  }
  return result;
}

}  // namespace sanov::chain
