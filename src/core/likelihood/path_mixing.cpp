#include "path_mixing.h"

#include <Eigen/Cholesky>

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

// As many independent, evenly sized terms as would leave the sums as near to Gaussian: n over the
// kurtosis of their innovations. A rare entry to a state that is seldom left is one large term.
double effective_terms(const Solver& solver, double n, const Vector& mass) {
  const Index size = solver.frame().width() - 1;
  if (size == 0) return n;
  const auto weights = mass.head(solver.frame().face().size()).array();
  Matrix terms(weights.size(), size);
  for (Index j = 0; j < size; ++j) terms.col(j) = solver.innovations(j + 1);
  const Eigen::LLT<Matrix> own(
      terms.transpose().lazyProduct((terms.array().colwise() * weights).matrix()));
  if (own.info() != Eigen::Success) return 0;
  const Matrix whitening = own.matrixL().solve(Matrix::Identity(size, size));
  // Mardia's kurtosis does not depend on how the components are mixed.
  const Eigen::ArrayXd squares = terms.lazyProduct(whitening.transpose()).rowwise().squaredNorm();
  const auto count = static_cast<double>(size);
  const double kurtosis = (weights * squares.square()).sum() / (count * count);
  // This is 1 unless the flow is split between classes that no step joins.
  const double inflation = own.solve(solver.covariance()).trace() / count;
  return n / (std::max(inflation, 1.0) * kurtosis);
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
