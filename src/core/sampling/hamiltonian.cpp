#include "hamiltonian.h"

#include <Eigen/Cholesky>

#include <algorithm>
#include <array>
#include <cmath>

#include "../posterior/failure.h"

namespace sanov {
namespace {

// Far from a narrow posterior the forces are huge, and would pin a chain to a wall. So the warm-up
// starts at a low power of the likelihood, which grows by this factor after each short window.
constexpr double kCooling = 3;
constexpr Index kCoolingWindow = 8;

// At a power that is kept, these windows adapt the metric, and a last one the step size alone.
constexpr std::array<Index, 4> kWindows{10, 15, 30, 60};
constexpr Index kLastWindow = 30;

// The depths of the trees. A ladder's are shallow, since its low powers do the travelling.
constexpr int kCoolingDepth = 6;
constexpr int kWindowDepth = 8;
constexpr int kDeepestTree = 10;
constexpr int kLadderDepth = 5;

// Levels exchange about three times in ten if the log of the ratio of their powers is this, over
// the SD of the tempered log likelihood. The least ratio bounds the length of a ladder.
constexpr double kLadderSpacing = 1.5;
constexpr double kLeastLadderRatio = 1.3;

// The old metric counts as so many draws, which keeps the new one definite.
constexpr double kOldMetricDraws = 5;

// Next to a wall a force can be so large that it has no variance. It is cut to so many medians.
constexpr double kLargestForce = 3;

constexpr double kUnverifiedShare = 2e-3;

using Window = std::vector<Nuts::Point>;

Matrix shrunk_covariance(const Matrix& columns) {
  const Matrix centred = columns.colwise() - columns.rowwise().mean();
  Matrix scatter = centred * centred.transpose();
  scatter.diagonal().array() += kOldMetricDraws;
  return scatter / (static_cast<double>(columns.cols()) + kOldMetricDraws);
}

// The inverse covariance of the positions and the covariance of the forces both estimate a normal
// density's precision. The first sees the walls, and the second sees thin directions after only a
// few draws, so the metric is their mean. `scale` is upper triangular.
Matrix adapted_scale(const Matrix& scale, const Window& points) {
  std::vector<double> norms;
  for (const Nuts::Point& point : points) norms.push_back(point.force.norm());
  const auto median = norms.begin() + length(norms) / 2;
  std::nth_element(norms.begin(), median, norms.end());
  const double limit = kLargestForce * *median;

  Matrix positions(scale.rows(), length(points));
  Matrix forces(scale.rows(), length(points));
  for (Index j = 0; j < length(points); ++j) {
    const double norm = points[j].force.norm();
    positions.col(j) = points[j].x;
    forces.col(j) = points[j].force * (norm > limit ? limit / norm : 1);
  }
  scale.triangularView<Eigen::Upper>().solveInPlace(positions);
  const Matrix identity = Matrix::Identity(scale.rows(), scale.rows());
  const Matrix precision = shrunk_covariance(positions).llt().solve(identity);
  const Eigen::LLT<Matrix> factor((precision + shrunk_covariance(forces)) / 2);
  return scale * Matrix(factor.matrixU().solve(identity));
}

// One under which the starts are about as likely as each other.
double first_power(const SamplingProblem& problem) {
  const std::unique_ptr<SmoothDensity> density = problem.density();
  Vector heights(length(problem.starts));
  Vector gradient;
  for (Index c = 0; c < heights.size(); ++c) {
    heights[c] = density->approximate(problem.starts[c], 1, gradient).likelihood;
  }
  if (!heights.allFinite()) throw PosteriorFailure(PosteriorFailure::Reason::kUnverified);
  return 1 / (1 + heights.maxCoeff() - heights.minCoeff());
}

double ladder_ratio(const Window& points, double power) {
  Eigen::ArrayXd heights(length(points));
  for (Index j = 0; j < heights.size(); ++j) heights[j] = power * points[j].log_likelihood;
  const double sd = std::sqrt((heights - heights.mean()).square().mean());
  return std::clamp(std::exp(kLadderSpacing / sd), kLeastLadderRatio, kCooling);
}

}  // namespace

// Even and odd pairs take turns, so a point that is accepted keeps its direction (Syed and others,
// "Non-reversible parallel tempering", 2022).
void Hamiltonian::Ladder::advance() {
  for (const auto& level : levels) level->advance(deepest_);
  for (Index i = 1 + ++rounds_ % 2; i < length(levels); i += 2) levels[i]->exchange(*levels[i - 1]);
}

double Hamiltonian::Ladder::spent() const {
  double total = 0;
  for (const auto& level : levels) total += level->spent();
  return total;
}

Hamiltonian::Hamiltonian(const SamplingProblem& problem, Random& random, const Resources& resources)
    : resources_(resources) {
  std::vector<Vector> starts = problem.starts;
  for (Index c = 0; c < length(starts); ++c) {
    ladders_.push_back(std::make_unique<Ladder>(problem.is_tempered ? kLadderDepth : kDeepestTree));
  }
  const int depth = problem.is_tempered ? kLadderDepth : kWindowDepth;
  Matrix scale = problem.spread.asDiagonal();
  double power = first_power(problem);
  while (true) {
    for (Index c = 0; c < length(starts); ++c) {
      if (!problem.is_tempered) ladders_[c]->levels.clear();
      ladders_[c]->levels.push_back(std::make_unique<Nuts>(problem.density(), problem.walls,
                                                           starts[c], power, random.split()));
    }
    double ratio = kCooling;
    if (problem.is_tempered || power == 1) {
      for (const Index window : kWindows) scale = adapted_scale(scale, tune(scale, window, depth));
      const Window points = tune(scale, kLastWindow, depth);
      ratio = ladder_ratio(points, power);
      if (power == 1) discrepancy_ = measure_discrepancy(points);
    } else {
      scale = adapted_scale(scale, tune(scale, kCoolingWindow, kCoolingDepth));
    }
    if (power == 1) break;
    power = std::min(power * ratio, 1.0);
    for (Index c = 0; c < length(starts); ++c) starts[c] = ladders_[c]->levels.back()->point().x;
  }
}

double Hamiltonian::measure_discrepancy(const Window& points) {
  std::vector<double> ratios;
  for (const Nuts::Point& point : points) {
    resources_.monitor.checkpoint();
    const double ratio = ladders_[0]->levels.back()->log_ratio(point);
    ratios.push_back(std::isnan(ratio) ? -kInfinity : ratio);
  }
  std::sort(ratios.begin(), ratios.end());
  const double lower = ratios[ratios.size() / 4];
  return lower == -kInfinity ? kInfinity : ratios[3 * ratios.size() / 4] - lower;
}

// Of each ladder's last level.
Window Hamiltonian::tune(const Matrix& scale, Index trajectories, int deepest) {
  std::vector<Window> ends(ladders_.size());
  parallel_for(length(ladders_), resources_.threads, resources_.monitor, [&](Index c) {
    Nuts& chain = *ladders_[c]->levels.back();
    chain.set_scale(scale);
    ends[c] = chain.tune(trajectories, deepest, resources_.monitor);
  });
  Window all;
  for (const Window& each : ends) all.insert(all.end(), each.begin(), each.end());
  return all;
}

double Hamiltonian::tallied_share(double Nuts::Tally::*count) const {
  double share = 0;
  for (const auto& ladder : ladders_) {
    const Nuts::Tally& tally = ladder->levels.back()->tally();
    share += tally.*count / tally.trajectories;
  }
  return share / static_cast<double>(ladders_.size());
}

Draws Hamiltonian::run() {
  std::vector<MonteCarloChain*> chains;
  chains.reserve(ladders_.size());
  for (const auto& ladder : ladders_) chains.push_back(ladder.get());
  Draws draws = run_chains(chains, resources_);
  if (tallied_share(&Nuts::Tally::unverified) > kUnverifiedShare) {
    throw PosteriorFailure(PosteriorFailure::Reason::kUnverified);
  }
  draws.divergent = tallied_share(&Nuts::Tally::divergent);
  return draws;
}

}  // namespace sanov
