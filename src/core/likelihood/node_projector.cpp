#include "node_projector.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "nearest.h"

namespace sanov {
namespace {

// The errors to aim for, in the log likelihood and in the divergence.
constexpr double kLikelihoodError = 1e-4;
constexpr double kDivergenceError = 1e-6;

// The same for the cases of the most extreme observation. The estimate is cautious.
constexpr double kCasesError = 0.01;

// Where no finer nodes can be had, an error up to this is reported, and a larger one is a failure.
constexpr double kLargestError = 0.01;

constexpr int kMostRounds = 80;
constexpr int kMostCaseRounds = 25;
constexpr std::size_t kMostLineNodes = 10000;

// Nodes that have grown by this factor serve values that are long past.
constexpr std::size_t kOvergrown = 2;

// At such a divergence the tilted model is too steep to resolve quickly, and seldom matters.
constexpr double kEnormous = 1000;

// At such an n * D the log term seldom matters either.
constexpr double kRemote = 100;

// The least sizes at which the log term is known to be good, with and without the cases of the most
// extreme observation.
constexpr double kFewestWithExtreme = 3;
constexpr double kFewestGaussian = 10;

// How far a survey may fall short: this share of n * D, and this much in the log term.
constexpr double kSurveyShare = 0.5;
constexpr double kSurveyMargin = 30;

}  // namespace

NodeProjector::NodeProjector(NodeSums sums, const Nodes& first, const Settings& settings, int level,
                             Monitor& monitor)
    : sums_(std::move(sums)),
      first_(first),
      settings_(settings),
      level_(level),
      monitor_(monitor),
      nodes_(first.copy(level)),
      needed_(nodes_->size()) {}

void NodeProjector::replace_sums(NodeSums sums) {
  forget_problem();
  sums_ = std::move(sums);
  are_sums_replaced_ = true;
  follow_sums();
}

void NodeProjector::follow_sums() {
  nodes_->follow(sums_.statistic.landmarks.back(), sums_.range.lower, sums_.range.upper);
}

void NodeProjector::forget_problem() {
  if (std::exchange(is_solved_, false)) multipliers_ = projector_->multipliers();
  projector_.reset();
  geometries_.reset();
  posed_.reset();
  measured_ = nullptr;
  cancelled_.resize(0);
}

void NodeProjector::start_afresh(const double* theta) {
  forget_problem();
  nodes_ = first_.copy(level_);
  if (are_sums_replaced_) follow_sums();
  nodes_->aim(theta);
}

Status NodeProjector::solve(const double* theta, bool turning) {
  const bool is_new = !posed_;
  if (is_new) {
    posed_ = std::make_unique<NodeProblem>(sums_, *nodes_);
    log_p_.setConstant(padded(problem().observed_cells()), -kInfinity);
  }
  nodes_->log_masses(theta, log_p_.data());
  if (log_p_.hasNaN()) {
    forget_problem();
    return Status::kUnverified;
  }
  if (is_new) {
    projector_.emplace(geometries_.emplace(problem(), settings_, log_p_, monitor_));
    if (multipliers_.size() > 0) projector_->start_at(multipliers_, log_p_);
  }
  const Status status = projector_->solve(log_p_, turning);
  is_solved_ = is_solved(status);
  return status;
}

// The error of the log partition function, which is that of the divergence. The integrand also has
// the squares of the statistic, as much as its covariance counts in the log term.
double NodeProjector::quadrature_error(double tolerance) {
  const Scores& scores = projector_->scores();
  const Face& face = projector_->geometry()->face;
  const Vector multipliers = projector_->multipliers();
  const double weight = tolerance / kLikelihoodError;
  integrand_.setZero(problem().observed_cells());
  if (cancelled_.size() == 0) {
    Index heaviest = 0;
    scores.mass().maxCoeff(&heaviest);
    cancelled_.setZero(multipliers.size());
    if (sums_.statistic.cancelled)
      sums_.statistic.cancelled(nodes_->points()[face.cells[heaviest]], cancelled_.data());
  }
  double exponents = 1;
  for (Index i = 0; i < face.size(); ++i) {
    integrand_[face.cells[i]] = scores.mass()[i] * (1 + weight * scores.squares()[i]);
    exponents += scores.mass()[i] * std::abs(log_p_[face.cells[i]]);
  }
  for (Index j = 1; j < face.width(); ++j) {
    const Column& column = face.columns[j];
    const double size = face.features.col(j).head(face.size()).cwiseAbs().dot(scores.mass());
    const double multiplier = std::abs(multipliers[column.component]);
    if (multiplier < kInfinity)
      exponents += multiplier * (size + cancelled_[column.component] + std::abs(column.centre));
  }
  nodes_->note_tilt(multipliers.data());
  return nodes_->error(integrand_.data(), 4 * kRounding * exponents);
}

// Where the divergence itself is the result, it is as accurate as the solver, if that is
// affordable.
double NodeProjector::wanted_error() const {
  const bool is_result = !settings_.saddlepoint && sums_.space != Space::kRegion;
  const double most = is_result ? settings_.tolerance / 10 : kDivergenceError;
  return std::max(std::min(kLikelihoodError / sums_.n, most), kRounding);
}

Outcome NodeProjector::outcome(Status status, Effort effort, double error) {
  const Geometry& geometry = *projector_->geometry();
  Outcome outcome{status, projector_->divergence()};
  outcome.rank = geometry.face.equalities() - 1;
  outcome.error = sums_.n * error;
  if (effort == Effort::kSurvey && sums_.space != Space::kPoints) {
    outcome.doubtful = true;
    outcome.headroom = kSurveyShare * sums_.n * outcome.divergence + kSurveyMargin;
  }
  return outcome;
}

Outcome NodeProjector::with_log_term(Outcome outcome) {
  if (!settings_.saddlepoint || !is_solved(outcome.status)) return outcome;
  const Geometry& geometry = *projector_->geometry();
  if (std::exchange(measured_, &geometry) != &geometry) {
    log_jacobian_ =
        geometry.resolution.is_density || (sums_.is_dense() && geometry.face.has_events())
            ? posed_->log_jacobian(geometry.face)
            : 0;
  }
  outcome.log_term = log_jacobian_ + (outcome.doubtful ? projector_->gaussian_term()
                                                       : projector_->saddlepoint_term());
  if (!sums_.is_dense()) outcome.log_cell = geometry.resolution.log_determinant / 2;
  if (settings_.diagnoses) {
    const bool is_tiny =
        sums_.n < (sums_.has_free_extreme() ? kFewestWithExtreme : kFewestGaussian);
    outcome.is_rough = sums_.is_dense() ? is_tiny : projector_->turns_on_rare_values();
  }
  return std::isnan(outcome.log_term) ? Outcome{Status::kUnverified} : outcome;
}

Outcome NodeProjector::operator()(const double* theta, Effort effort, bool turning) {
  return converge(theta, effort, turning, true);
}

Outcome NodeProjector::project(const double* theta, Effort effort, bool turning) {
  return converge(theta, effort, turning, false);
}

double NodeProjector::error_of_cases() const {
  const std::optional<LargestObservation>& largest = projector_->largest();
  return settings_.saddlepoint && largest ? largest->errors().sum() : 0;
}

// The most extreme observation may have to lie in a stretch that is narrow beside the nodes there,
// and holds too little mass for the divergence to need more.
bool NodeProjector::refine_cases() {
  const Vector& errors = projector_->largest()->errors();
  const double worst = errors.maxCoeff();
  std::vector<std::size_t> coarse;
  for (Index i = 0; i < errors.size(); ++i) {
    if (errors[i] > worst / 4) coarse.push_back(projector_->geometry()->face.cells[i]);
  }
  return nodes_->split_around(coarse);
}

Outcome NodeProjector::converge(const double* theta, Effort effort, bool turning, bool with_term) {
  if (nodes_->size() == 0) return {Status::kInfeasible};
  // One component does not hold the type in place, so even a survey must follow the model.
  const bool is_rough = effort == Effort::kSurvey;
  if ((!is_rough || sums_.statistic.size == 1) && nodes_->aim(theta)) forget_problem();
  const auto finish = [&](const Outcome& found) {
    return with_term ? with_log_term(found) : found;
  };
  const bool is_overgrown = nodes_->size() > kOvergrown * needed_;
  bool is_fresh = false;
  int case_rounds = 0;
  const double tolerance = wanted_error();
  for (int round = 0; round < kMostRounds; ++round) {
    monitor_.checkpoint();
    if (!posed_ && !is_fresh && is_overgrown) {
      start_afresh(theta);
      is_fresh = true;
    }
    const Status status = solve(theta, turning);
    if (is_rough && !is_solved(status)) {
      Outcome failed{Status::kInfeasible};
      failed.doubtful = sums_.space != Space::kPoints;
      return failed;
    }
    const bool is_hopeless =
        effort == Effort::kScreening && is_solved(status) && projector_->divergence() > kEnormous;
    if (is_rough || is_hopeless) return finish(outcome(status, Effort::kSurvey, 0));
    if (status == Status::kUnverified) {
      if (std::exchange(is_fresh, true)) break;
      start_afresh(theta);
      continue;
    }
    if (status == Status::kInfeasible) {
      forget_problem();
      if (reach_sums(sums_, *nodes_, theta, monitor_).kind != Reach::Kind::kInside) return {status};
      is_fresh = true;
      continue;
    }
    const double error = quadrature_error(tolerance);
    const bool has_room =
        sums_.space == Space::kRegion || nodes_->size() >> level_ < kMostLineNodes;
    if (error > tolerance && has_room && nodes_->refine(tolerance)) {
      forget_problem();
      continue;
    }
    if (!(sums_.n * error < kLargestError + sums_.n * tolerance)) break;
    if (effort == Effort::kScreening && with_term && sums_.n * projector_->divergence() > kRemote)
      return finish(outcome(status, Effort::kSurvey, error));
    Outcome found = finish(outcome(status, effort, error));
    const double cases_error = with_term ? error_of_cases() : 0;
    if (cases_error > kCasesError) {
      if (has_room && case_rounds++ < kMostCaseRounds && refine_cases()) {
        forget_problem();
        continue;
      }
      found.error += cases_error;
    }
    if (is_fresh) needed_ = nodes_->size();
    return found;
  }
  return {Status::kUnverified};
}

}  // namespace sanov
