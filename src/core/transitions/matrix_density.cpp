#include "matrix_density.h"

#include <cmath>
#include <deque>
#include <limits>
#include <utility>

#include "../kernel/kernel.h"
#include "../posterior/failure.h"
#include "../sampling/hamiltonian.h"
#include "matrix_coordinates.h"
#include "period_saddlepoint.h"

namespace sanov {
namespace {

constexpr double kNotVerified = std::numeric_limits<double>::quiet_NaN();

// How often a chain may solve for a sketch or a period.
constexpr double kAllowedSolves = 1.5e7;

// Beyond this discrepancy, D alone steers too badly. So it does for many short sequences, whose
// lengths it does not know.
constexpr double kLargestDiscrepancy = 1.5;

// The probability that a finite difference moves between two cells.
constexpr double kDifference = 1e-6;

// Where the gradient of a sketch's log likelihood comes from.
enum class Steering : std::uint8_t {
  kDivergence,  // One solve: by the envelope theorem, the score of -n * D is the nearest flow.
  kDifferences  // A solve for each parameter, but it also sees the log term.
};

class FreeMatrixModel : public CellModel {
 public:
  using CellModel::CellModel;

  void fill(const double* theta, double* log_p) const override {
    for (Index cell = 0; cell < network().cells(); ++cell) log_p[cell] = std::log(theta[cell]);
  }
};

class MatrixDensity : public SmoothDensity {
 public:
  MatrixDensity(const MatrixKnowledge& known, const MatrixCoordinates& coordinates,
                const std::deque<GeometryCache>& caches, Steering steering)
      : known_(known),
        coordinates_(coordinates),
        steering_(steering),
        saddlepoint_(known.network),
        log_p_(Vector::Constant(padded(known.network.cells()), -kInfinity)) {
    for (const GeometryCache& geometries : caches) projectors_.emplace_back(geometries);
    for (const TermPointer& term : known.terms) evaluators_.push_back(term->evaluator(0));
  }

  Height approximate(const Vector& x, double power, Vector& gradient) override {
    const Vector p = coordinates_.probabilities(x);
    Height height{coordinates_.log_prior(x, p)};
    if (height.prior == -kInfinity) return height;
    Vector score = Vector::Zero(p.size());
    height.likelihood = of_periods(p, score);
    height.likelihood +=
        steering_ == Steering::kDivergence ? nearest_flows(p, score) : finite_differences(p, score);
    gradient = coordinates_.gradient(x, p, power * score);
    return height;
  }

  double exact_likelihood(const Vector& x, double approximation) override {
    if (known_.terms.empty() || steering_ == Steering::kDifferences) return approximation;
    const Vector p = coordinates_.probabilities(x);
    Vector score = Vector::Zero(p.size());
    return of_periods(p, score) + of_sketches(p);
  }

  Vector report(const Vector& x) const override { return coordinates_.probabilities(x); }

  double allowance() const override {
    const Index solves = steering_ == Steering::kDivergence ? 1 : known_.network.cells();
    return kAllowedSolves /
           static_cast<double>(length(known_.periods) + solves * length(known_.terms));
  }

  // The sketches' log likelihood, up to a constant.
  double of_sketches(const Vector& p) {
    Total total;
    for (Index i = 0; i < length(evaluators_); ++i) {
      total.add((*evaluators_[i])(p.data(), Effort::kFull, true), known_.terms[i]->traits().n);
    }
    return total.status == Status::kUnverified ? kNotVerified : total.log_likelihood();
  }

 private:
  double of_periods(const Vector& p, Vector& score) {
    double log_likelihood = 0;
    for (const Period& period : known_.periods) {
      if (!saddlepoint_.solve(period, p)) return kNotVerified;
      log_likelihood += saddlepoint_.log_likelihood(period, score);
    }
    return log_likelihood;
  }

  double nearest_flows(const Vector& p, Vector& score) {
    log_p_.head(p.size()) = p.array().log();
    double log_likelihood = 0;
    for (Index i = 0; i < length(projectors_); ++i) {
      if (!is_solved(projectors_[i].solve(log_p_, true))) return kNotVerified;
      log_likelihood -= known_.problems[i].n * projectors_[i].divergence();
      score += known_.problems[i].n * projectors_[i].mass().head(p.size());
    }
    return log_likelihood;
  }

  // Each cell in turn takes a little from the largest in its row.
  double finite_differences(const Vector& p, Vector& score) {
    const double log_likelihood = of_sketches(p);
    Vector moved = p;
    known_.network.for_each_cell([&](Index cell, Index row, Index, Index) {
      Index largest = 0;
      known_.network.in_row(p, row).maxCoeff(&largest);
      largest += known_.network.row_start[row];
      if (cell == largest) return;
      moved[cell] += kDifference;
      moved[largest] -= kDifference;
      score[cell] += p[cell] * (of_sketches(moved) - log_likelihood) / kDifference;
      moved = p;
    });
    return score.allFinite() ? log_likelihood : kNotVerified;
  }

  const MatrixKnowledge& known_;
  const MatrixCoordinates& coordinates_;
  Steering steering_;
  PeriodSaddlepoint saddlepoint_;
  Vector log_p_;
  std::deque<Projector> projectors_;
  std::vector<std::unique_ptr<Evaluator>> evaluators_;
};

}  // namespace

CellModelPointer free_matrix_model(Network network) {
  return std::make_shared<FreeMatrixModel>(std::move(network));
}

Draws sample_matrix(const MatrixKnowledge& known, Random& random, const Resources& resources) {
  const MatrixCoordinates coordinates(known.network, known.concentration);
  const Vector typical = coordinates.probabilities(coordinates.start(random));
  const Vector log_p = FreeMatrixModel(known.network).padded_log_p(typical.data());
  std::deque<GeometryCache> caches;
  for (const Problem& problem : known.problems) {
    caches.emplace_back(problem, known.settings, log_p, resources.monitor);
  }
  // Every matrix has the same zeros, so what one cannot explain, none can.
  const double trial =
      MatrixDensity(known, coordinates, caches, Steering::kDivergence).of_sketches(typical);
  if (trial == -kInfinity) throw PosteriorFailure(PosteriorFailure::Reason::kNoMass);

  Steering steering = Steering::kDivergence;
  SamplingProblem problem;
  problem.density = [&] {
    return std::make_unique<MatrixDensity>(known, coordinates, caches, steering);
  };
  problem.walls = coordinates.walls();
  for (Index c = 0; c < kChains; ++c) problem.starts.push_back(coordinates.start(random));
  problem.spread = coordinates.spread();
  // With fewer means than parameters, whole surfaces of matrices fit equally well.
  Index means = 0;
  for (const Problem& each : known.problems) means += each.h.cols();
  problem.is_tempered = known.periods.empty() && means < problem.spread.size();

  Hamiltonian sampler(problem, random, resources);
  if (sampler.discrepancy() <= kLargestDiscrepancy) return sampler.run();
  steering = Steering::kDifferences;
  return Hamiltonian(problem, random, resources).run();
}

}  // namespace sanov
