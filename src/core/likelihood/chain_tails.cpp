#include "chain_tails.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "../projection/extreme_case.h"

namespace sanov::chain {
namespace {

// With fewer steps, the sums of all but one are no more Gaussian than those of all.
constexpr double kFewestSteps = 10;

// Between these shares of the variance in rare steps, the Gaussian gives way to the sum of cases.
constexpr double kLittleRare = 0.03;
constexpr double kMuchRare = 0.15;

constexpr double kRarestCase = 1e-9;

// Growth is judged between steps that are each this many times rarer than the last, and must pass
// that ratio by this factor. A component that grows just as fast, as a Cauchy's own value, is kept.
constexpr double kRarer = 1e3;
constexpr double kClearGrowth = 2;

bool are_densities(const Columns& columns) {
  return std::all_of(columns.begin(), columns.end(), [](const KnownSums::Column& column) {
    return column.lower == column.upper && !column.is_whole;
  });
}

// A column of ones, and then each step's effects less their mean in its row, times `scale`.
Matrix step_features(const Mesh& mesh, const FlowProgram& program,
                     const std::vector<Doubles>& directions, double scale) {
  const std::vector<std::size_t>& starts = mesh.cells().row_start;
  const Doubles& shares = program.shares();
  Matrix features(length(shares), length(directions) + 1);
  std::fill_n(features.data(), shares.size(), 1.0);
  double* column = features.data();
  for (const Doubles& direction : directions) {
    column += shares.size();
    const Doubles effects = program.effects(direction);
    for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
      double mean = 0;
      for (std::size_t i = starts[row]; i < starts[row + 1]; ++i) mean += shares[i] * effects[i];
      for (std::size_t i = starts[row]; i < starts[row + 1]; ++i)
        column[i] = scale * (effects[i] - mean);
    }
  }
  return features;
}

// What unknown ends add to the sums' covariance. Their cost is half a variance.
Matrix covariance_of_ends(const Sketch& sketch, const Layout& layout, const States& states,
                          const std::vector<Doubles>& directions) {
  const auto cost = [&](Index a, Index b, double sign) {
    Doubles potential(states.size());
    for (std::size_t i = 0; i < potential.size(); ++i)
      potential[i] = directions[a][i] + sign * directions[b][i];
    return cost_of_ends(sketch, layout, states, potential);
  };
  Matrix covariance(length(directions), length(directions));
  for (Index a = 0; a < covariance.rows(); ++a) {
    for (Index b = 0; b <= a; ++b)
      covariance(a, b) = covariance(b, a) = (cost(a, b, 1) - cost(a, b, -1)) / 2;
  }
  return covariance;
}

}  // namespace

LargestStep largest_step(const Sketch& sketch, const Columns& columns, const Layout& layout,
                         const Mesh& mesh, const FlowProgram& program,
                         const std::vector<Doubles>& directions) {
  const double n = sketch.n;
  if (n < kFewestSteps || sketch.forget < 1 || !are_densities(columns)) return {};
  const std::vector<std::size_t>& starts = mesh.cells().row_start;
  const Matrix values = step_features(mesh, program, directions, std::sqrt(n));
  const MatrixView features(values.data(), values.rows(), values.cols());
  const Matrix of_ends = covariance_of_ends(sketch, layout, mesh.states(), directions);

  // Each sum has a variance of one. What ordinary steps and the ends leave of it is rare.
  Vector mass(features.rows());
  Vector squares(features.rows());
  double rare = 0;
  for (Index j = 0; j < of_ends.rows(); ++j) rare += 1 - of_ends(j, j);
  for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
    for (auto i = static_cast<Index>(starts[row]); i < static_cast<Index>(starts[row + 1]); ++i) {
      mass[i] = program.point().occupancy[row] * program.shares()[i] / n;
      squares[i] = 0;
      for (Index j = 1; j < features.cols(); ++j) squares[i] += features(i, j) * features(i, j);
      rare -= mass[i] * std::min(squares[i], n);
    }
  }
  const double way = std::min((rare - kLittleRare) / (kMuchRare - kLittleRare), 1.0);
  if (!(way > 0)) return {0, rare};

  const Vector lone = Vector::Zero(mass.size());
  Ranking ranking;
  ranking.classify(mass, squares, lone, n);
  ranking.add_up(features, mass);
  ExtremeCase one(of_ends.rows(), n);
  double log_cases = -kEndless;
  for (std::size_t row = 0; row + 1 < starts.size(); ++row) {
    const auto first = static_cast<Index>(starts[row]);
    const auto last = static_cast<Index>(starts[row + 1]);
    for (Index cell = first; cell < last; ++cell) {
      const double chance = ranking.rate(cell) * mass[cell];
      if (!(chance > kRarestCase)) continue;
      one.set(ranking, features, cell, std::clamp(cell, first + 1, last - 2), 0.5);
      one.covariance += of_ends;
      const ExtremeCase::Chance sums = one.density();
      log_cases = log_sum(log_cases, std::log(chance * sums.peak) - sums.exponent);
    }
  }
  return {way * way * (3 - 2 * way) * log_cases, rare};
}

std::optional<std::size_t> component_without_mean(const Transition& transition,
                                                  const Sketch& sketch, const double* theta) {
  const Support& support = transition.support();
  if (std::isfinite(support.upper - support.lower)) return std::nullopt;
  const double from = origin_of(support, sketch);
  const Spread step = transition.locate({from}, theta, {})[0];
  std::array<double, 3> sizes{};
  Steps steps;
  const auto add = [&](double scales) {
    steps.add(from, std::clamp(step.centre + scales * step.scale, support.lower, support.upper));
  };
  add(0);
  for (std::size_t k = 1; k <= sizes.size(); ++k) {
    const Reach reach =
        transition.reach(from, step, theta, -static_cast<double>(k) * std::log(kRarer));
    add(std::isfinite(support.lower) ? 0 : -reach.below);
    add(std::isfinite(support.upper) ? 0 : reach.above);
  }
  const Doubles values = sketch.statistic.values(steps);
  for (std::size_t j = 0; j < sketch.statistic.size; ++j) {
    if (std::isinf(sketch.lower[j]) && std::isinf(sketch.upper[j])) continue;
    const double* h = &values[j * steps.size()];
    for (std::size_t k = 0; k < sizes.size(); ++k)
      sizes[k] = std::max(std::abs(h[2 * k + 1] - h[0]), std::abs(h[2 * k + 2] - h[0]));
    const double growth = kClearGrowth * kRarer;
    if (sizes[1] > growth * sizes[0] && sizes[2] > growth * sizes[1]) return j;
  }
  return std::nullopt;
}

}  // namespace sanov::chain
