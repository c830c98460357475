#include "chain_ends.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

namespace sanov::chain {
namespace {

// The cubic has negative weights, so in a tail, or beside an end, a state may be due a slightly
// negative occupancy. This penalty on the potential's fourth differences lets that much go unmet.
constexpr double kRoughness = 0.02;
constexpr double kFourthDifferenceSize = 16;

// Finishes, and the arrivals around them, are smoothed over this many scores.
constexpr double kBandwidth = 0.4;
constexpr double kBinWidth = 0.1;
constexpr double kNegligibleFlow = 1e-9;

// A finish is spread over this many points on each side, out to kKernelReach bandwidths.
constexpr std::size_t kKernelPoints = 10;
constexpr double kKernelReach = 4;

double kernel_point(std::size_t i) {
  return kKernelReach * (static_cast<double>(i) / kKernelPoints - 1);
}

void add_roughness(const States& states, Doubles& penalty) {
  for (std::size_t first = 0; first + kStencilSize < states.size(); ++first) {
    auto weights = states.difference(first);
    double size = 0;
    for (const double weight : weights) size += std::abs(weight);
    for (double& weight : weights) weight *= kFourthDifferenceSize / size;
    for (std::size_t a = 0; a < weights.size(); ++a) {
      for (std::size_t b = 0; b < weights.size(); ++b) {
        penalty[(first + a) * states.size() + first + b] += kRoughness * weights[a] * weights[b];
      }
    }
  }
}

void add_point(const States& states, double x, double count, Doubles& net) {
  if (count == 0) return;
  x = std::clamp(x, states.x().front(), states.x().back());
  const Stencil near = states.stencil(x, states.gap(x));
  for (std::size_t k = 0; k < kStencilSize; ++k) net[near.first + k] += count * near.weights[k];
}

// Arriving at one point exactly would cost more with each state added near it. So a finish is
// spread by a kernel of the fourth order, which changes the sum of no cubic.
void add_finish(const Layout& layout, const States& states, double x, double count, Doubles& net) {
  static const auto kernel = [] {
    std::array<double, 2 * kKernelPoints + 1> weights{};
    std::array<double, 3> moments{};
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const double square = std::pow(kernel_point(i), 2);
      weights[i] = std::exp(-square / 2);
      moments = {moments[0] + weights[i], moments[1] + weights[i] * square,
                 moments[2] + weights[i] * square * square};
    }
    for (std::size_t i = 0; i < weights.size(); ++i) {
      weights[i] *= (moments[2] - moments[1] * std::pow(kernel_point(i), 2)) /
                    (moments[0] * moments[2] - moments[1] * moments[1]);
    }
    return weights;
  }();
  const double score = layout.score(x);
  const double room = std::max(std::min(x - layout.lower, layout.upper - x), 0.0);
  const double width =
      std::min((layout.value(score + kBandwidth) - layout.value(score - kBandwidth)) / 2,
               room / kKernelReach);
  for (std::size_t i = 0; i < kernel.size(); ++i)
    add_point(states, x + width * kernel_point(i), count * kernel[i], net);
}

// Starts and finishes together. Forgetting leaves less of the starts.
double count_unknown_ends(const Sketch& sketch) {
  if (sketch.unknown_ends == 0) return 0;
  return std::max(2 * sketch.unknown_ends - sketch.n * (1 - sketch.forget), sketch.unknown_ends);
}

// The flow that arrives near each of `bins` scores, kBinWidth apart from `lowest`.
Doubles binned_arrivals(const Layout& layout, const Mesh& mesh, const FlowProgram& program,
                        double lowest, std::size_t bins) {
  const double least = layout.value(lowest);
  const double most = layout.value(lowest + kBinWidth * static_cast<double>(bins - 1));
  Doubles arrivals(bins + 1);
  for (std::size_t state = 0; state < mesh.states().size(); ++state) {
    for (std::size_t i = mesh.cells().row_start[state]; i < mesh.cells().row_start[state + 1];
         ++i) {
      const double flow = program.point().occupancy[state] * program.shares()[i];
      const double to = mesh.to(i);
      if (flow < kNegligibleFlow || to <= least || to >= most) continue;
      const double place = std::max(layout.score(to) - lowest, 0.0) / kBinWidth;
      const auto bin = static_cast<std::size_t>(place);
      arrivals[bin + 1] += flow * (place - std::floor(place));
      arrivals[bin] += flow * (1 - (place - std::floor(place)));
    }
  }
  return arrivals;
}

}  // namespace

FlowProblem flow_problem(const Sketch& sketch, const Columns& columns, const Layout& layout,
                         const States& states) {
  const std::size_t size = states.size();
  FlowProblem problem{sketch.n, sketch.forget, Doubles(size), Doubles(size * size), {}, {}};
  for (const KnownSums::Column& column : columns) {
    problem.lower.push_back(column.lower);
    problem.upper.push_back(column.upper);
  }
  for (std::size_t i = 0; i < sketch.ends.size(); ++i) {
    add_point(states, sketch.ends[i], sketch.net[i] - sketch.finishes[i], problem.net);
    if (sketch.finishes[i] > 0)
      add_finish(layout, states, sketch.ends[i], sketch.finishes[i], problem.net);
  }
  add_roughness(states, problem.penalty);
  const Doubles shares = typical_shares(layout, states);
  const double unplaced =
      sketch.n * (1 - sketch.forget) - std::accumulate(problem.net.begin(), problem.net.end(), 0.0);
  const double count = count_unknown_ends(sketch);
  for (std::size_t i = 0; i < size; ++i) {
    problem.net[i] += unplaced * shares[i];
    problem.penalty[i * size + i] += count * shares[i];
    for (std::size_t j = 0; count > 0 && j < size; ++j)
      problem.penalty[i * size + j] -= count * shares[i] * shares[j];
  }
  return problem;
}

double cost_of_ends(const Sketch& sketch, const Layout& layout, const States& states,
                    const Doubles& potential) {
  if (sketch.unknown_ends == 0) return 0;
  const Doubles shares = typical_shares(layout, states);
  const double mean = std::inner_product(shares.begin(), shares.end(), potential.begin(), 0.0);
  double variance = 0;
  for (std::size_t i = 0; i < shares.size(); ++i)
    variance += shares[i] * std::pow(potential[i] - mean, 2);
  return count_unknown_ends(sketch) * variance / 2;
}

// The smoothing's bias is extrapolated away from two bandwidths. Several sequences pay their
// average, as on a finite support: the sum would be right only if all were long.
double log_finishing(const Sketch& sketch, const Layout& layout, const Mesh& mesh,
                     const FlowProgram& program) {
  const double sequences = std::accumulate(sketch.finishes.begin(), sketch.finishes.end(), 0.0);
  if (sequences == 0) return 0;
  Doubles scores;
  Doubles shares;
  for (std::size_t k = 0; k < sketch.ends.size(); ++k) {
    if (sketch.finishes[k] == 0) continue;
    scores.push_back(layout.score(std::clamp(sketch.ends[k], layout.lower, layout.upper)));
    shares.push_back(sketch.finishes[k] / sequences);
  }
  const auto [least, most] = std::minmax_element(scores.begin(), scores.end());
  const double reach = 2 * kKernelReach * kBandwidth;
  const double lowest = *least - reach;
  const auto bins = static_cast<std::size_t>((*most + reach - lowest) / kBinWidth) + 1;
  const Doubles arrivals = binned_arrivals(layout, mesh, program, lowest, bins);
  Doubles edges(bins + 1);
  for (std::size_t i = 0; i <= bins; ++i) {
    edges[i] = std::clamp(layout.value(lowest + kBinWidth * (static_cast<double>(i) - 0.5)),
                          layout.lower, layout.upper);
  }
  double sum = 0;
  for (std::size_t k = 0; k < scores.size(); ++k) {
    std::array<double, 2> mass{};
    std::array<double, 2> width{};
    for (std::size_t i = 0; i < bins; ++i) {
      const double gap = lowest + kBinWidth * static_cast<double>(i) - scores[k];
      if (std::abs(gap) > reach) continue;
      const double wide = std::exp(-std::pow(gap / kBandwidth, 2) / 4);
      const double own = edges[i + 1] - edges[i];
      mass = {mass[0] + wide * wide * arrivals[i], mass[1] + wide * arrivals[i]};
      width = {width[0] + wide * wide * own, width[1] + wide * own};
    }
    sum += shares[k] * (2 * std::log(mass[0] / width[0]) - std::log(mass[1] / width[1] * sketch.n));
  }
  return sum;
}

double log_saddlepoint(const Sketch& sketch, const Columns& columns, const Doubles& covariance) {
  std::vector<std::size_t> measured;
  Doubles widths(sketch.statistic.size);
  double sum = 0;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const std::size_t j = columns[c].component;
    const double window = sketch.n * (sketch.upper[j] - sketch.lower[j]);
    if (!std::isfinite(window * window)) continue;
    measured.push_back(c);
    widths[j] = window + (columns[c].is_whole ? 1 : 0);
    sum += std::log(columns[c].coefficients[j] * (widths[j] > 0 ? widths[j] : 1));
  }
  const std::size_t size = measured.size();
  std::vector<std::complex<double>> matrix(size * size);
  for (std::size_t a = 0; a < size; ++a) {
    for (std::size_t b = 0; b < size; ++b) {
      double cell = 0;
      for (std::size_t j = 0; j < widths.size(); ++j) {
        cell += columns[measured[a]].coefficients[j] * widths[j] *
                columns[measured[b]].coefficients[j] * widths[j];
      }
      matrix[a * size + b] = {cell,
                              2 * kPi * covariance[measured[a] * columns.size() + measured[b]]};
    }
  }
  // Both parts are positive semi-definite, so elimination needs no pivoting.
  for (std::size_t j = 0; j < size; ++j) {
    sum -= std::log(std::abs(matrix[j * size + j])) / 2;
    for (std::size_t a = j + 1; a < size; ++a) {
      const std::complex<double> factor = matrix[a * size + j] / matrix[j * size + j];
      for (std::size_t b = j + 1; b < size; ++b)
        matrix[a * size + b] -= factor * matrix[j * size + b];
    }
  }
  return sum;
}

}  // namespace sanov::chain
