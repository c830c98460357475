#include "path_mixing.h"

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// The limit's error in the log likelihood is about one over the number of independent stretches. It
// starts to count at this many, and stands alone from twice as many.
constexpr double kManyStretches = 20;

// A chain has mixed once it is this near its occupancy, in total variation.
constexpr double kMixed = 0.1;

// A chain that takes longer to mix is quicker to square than to watch.
constexpr double kSlowestMixing = 1000;

Vector visits_of(const Face& face, const Problem& problem, const Vector& mass) {
  Vector visits = problem.ends.finishes;
  for (Index row = 0; row < face.network.rows(); ++row) {
    visits[face.network.from[row]] += problem.n * face.network.in_row(mass, row).sum();
  }
  return visits;
}

// As many independent, evenly sized terms as would leave the sums as near to Gaussian. That is n
// over a step's kurtosis and over the ratio of its long-run variance to its own (or the inverse),
// in the worst direction.
double effective_terms(const Solver& solver, double n, const Vector& mass) {
  const Index size = solver.frame().width() - 1;
  if (size == 0) return n;
  const auto weights = mass.head(solver.frame().face().size()).array();
  Matrix centred = solver.frame().features().block(0, 1, weights.size(), size);
  centred.rowwise() -= (weights.matrix().transpose() * centred).eval();
  const Eigen::LLT<Matrix> own(
      centred.transpose().lazyProduct((centred.array().colwise() * weights).matrix()));
  if (own.info() != Eigen::Success) return 0;
  const Matrix whitening = own.matrixL().solve(Matrix::Identity(size, size));
  const Eigen::SelfAdjointEigenSolver<Matrix> long_run(whitening * solver.covariance() *
                                                       whitening.transpose());
  const double inflation = std::max(long_run.eigenvalues().maxCoeff(),
                                    1 / std::max(long_run.eigenvalues().minCoeff(), 0.0));
  // Mardia's kurtosis, for each component, does not depend on how they are mixed.
  const Eigen::ArrayXd squares = centred.lazyProduct(whitening.transpose()).rowwise().squaredNorm();
  const double kurtosis = (weights * squares.square()).sum() / static_cast<double>(size * size);
  return n / (inflation * kurtosis);
}

// The steps that the minimising chain takes to mix from `start`, or some number above `most`. The
// last few count in part, so that the time has no jumps.
double mixing_time(const Network& network, const Vector& mass, const Vector& occupancy, Index start,
                   double most) {
  Vector per_mass(network.rows());
  for (Index row = 0; row < network.rows(); ++row) {
    const double total = network.in_row(mass, row).sum();
    per_mass[row] = total > kEpsilon * kEpsilon ? 1 / total : 0;
  }
  Vector now = Vector::Unit(network.nodes, start);
  Vector next(network.nodes);
  double time = 1;
  for (double steps = 0; time <= most && steps <= 4 * most; ++steps) {
    next.setZero();
    for (Index row = 0; row < network.rows(); ++row) {
      const double share = now[network.from[row]] * per_mass[row];
      for (Index cell = network.row_start[row];
           share > kEpsilon && cell < network.row_start[row + 1]; ++cell) {
        next[network.to[cell]] += share * mass[cell];
      }
    }
    now.swap(next);
    const double excess = (now - occupancy).lpNorm<1>() / 2 / kMixed - 1;
    if (excess <= 0) return time;
    time += std::min(excess, 1.0);
  }
  return kInfinity;
}

}  // namespace

double weight_of_limit(const Solver& solver, const Problem& problem, const Vector& mass) {
  const Face& face = solver.frame().face();
  const double sequences = problem.ends.finishes.sum();
  const Vector visits = visits_of(face, problem, mass);
  double stretches = effective_terms(solver, problem.n, mass);
  for (const Path& path : problem.ends.paths) {
    // The errors at the ends of several sequences add up.
    const double steps =
        std::min(static_cast<double>(path.steps) / sequences, kManyStretches * kSlowestMixing);
    if (sequences > 1) stretches = std::min(stretches, visits[path.finish] / sequences);
    if (!(std::min(stretches, steps) > kManyStretches)) return 0;
    stretches = std::min(stretches, steps / mixing_time(face.network, mass, visits / visits.sum(),
                                                        path.start, steps / kManyStretches));
  }
  const double share = std::clamp(stretches / kManyStretches - 1, 0.0, 1.0);
  return share * share * (3 - 2 * share);
}

double log_stationary_finishes(const Face& face, const Problem& problem, const Vector& mass) {
  const Vector visits = visits_of(face, problem, mass);
  const auto finishes = problem.ends.finishes.array();
  return (finishes > 0).select(finishes * (visits.array() / visits.sum()).log(), 0).sum();
}

}  // namespace sanov
