#include "projector.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sanov {

Mask possible_cells(const Problem& problem, const Vector& log_p) {
  Mask possible = problem.allowed;
  std::transform(
      possible.begin(), possible.end(), log_p.data(), possible.begin(),
      [](std::uint8_t allowed, double value) { return value > -kInfinity ? allowed : 0; });
  return possible;
}

GeometryCache::GeometryCache(const Problem& problem, const Settings& settings,
                             const Vector& typical_log_p, Monitor& monitor)
    : problem_(problem), settings_(settings), monitor_(monitor) {
  if (settings.saddlepoint && problem.steps.size() == 0) complete_ = geometry(problem.allowed);
  typical_ = geometry(possible_cells(problem, typical_log_p));
}

std::shared_ptr<const Geometry> GeometryCache::geometry(const Mask& possible) const {
  for (const auto* known : {&complete_, &typical_}) {
    if (*known && (*known)->possible == possible) return *known;
  }
  auto made = std::make_shared<Geometry>(
      Geometry{possible, find_face(problem_, possible, monitor_), {}, {}});
  if (settings_.saddlepoint && made->face.status != Status::kInfeasible) {
    // Values with different zeros must be measured by the same cell wherever they can be.
    std::optional<Resolution> borrowed;
    if (problem_.steps.size() == 0 && complete_ && complete_->face.status != Status::kInfeasible) {
      borrowed = borrow_resolution(made->face, complete_->face, complete_->resolution);
    }
    made->resolution = borrowed ? *borrowed : resolution_of(made->face, problem_);
    if (problem_.events.is_countable) made->totals = Totals::of(made->face, problem_);
  }
  return made;
}

void Projector::match_zeros(const Vector& log_p) {
  const Problem& problem = geometries_.problem();
  const bool has_zeros = kernel().range(log_p.data(), problem.observed_cells()).least == -kInfinity;
  if (geometry_ && !has_zeros && !has_zeros_) return;
  has_zeros_ = has_zeros;
  const Mask possible = possible_cells(problem, log_p);
  if (geometry_ && geometry_->possible == possible) return;

  solver_.reset();
  geometry_ = geometries_.geometry(possible);
  const Face& face = geometry_->face;
  if (face.status == Status::kInfeasible) return;
  const auto make_solver = problem.is_chain() ? chain_solver : independent_solver;
  solver_ = make_solver(face, geometries_.settings().tolerance, geometries_.monitor());
  saddlepoint_.emplace(geometry_->resolution, problem.n);
  intervals_.reset();
  largest_.reset();
  if (!geometries_.settings().saddlepoint) return;
  if (face.has_events()) {
    intervals_.emplace(problem, face, geometries_.settings().tolerance, geometries_.monitor());
  } else if (problem.extremes.lone.size() > 0) {
    largest_.emplace(face, geometry_->resolution, problem.extremes, problem.n);
  }
}

void Projector::start_at(const Vector& multipliers, const Vector& log_p) {
  match_zeros(log_p);
  if (!solver_) return;
  const Face& face = geometry_->face;
  Vector guess = Vector::Zero(face.width());
  for (Index j = 1; j < face.width(); ++j) {
    const Column& column = face.columns[j];
    const double multiplier = multipliers[column.component];
    const bool can_push = std::isfinite(multiplier > 0 ? column.lower : column.upper);
    if (can_push && std::isfinite(multiplier)) guess[j] = multiplier;
  }
  solver_->start_at(guess);
}

bool Projector::is_whole() const {
  const Indices& cells = geometry_->face.cells;
  return length(cells) == geometries_.problem().observed_cells() &&
         cells.back() == length(cells) - 1;
}

Status Projector::solve(const Vector& log_p, bool turning) {
  has_scores_ = false;
  match_zeros(log_p);
  const Face& face = geometry_->face;
  if (face.status == Status::kInfeasible) return face.status;
  const Index observed = geometries_.problem().observed_cells();
  const bool whole = is_whole();
  if (!whole) {
    on_face_.setConstant(padded(face.size()), -kInfinity);
    for (Index i = 0; i < face.size(); ++i) {
      on_face_[i] = face.cells[i] < observed ? log_p[face.cells[i]] : 0;
    }
  }
  solved_ = whole ? &log_p : &on_face_;
  const Status status = solver_->solve(*solved_, turning);
  return status == Status::kOptimal ? face.status : status;
}

double Projector::divergence() const { return std::max(solver_->divergence(), 0.0); }

double Projector::gaussian_term() {
  if (intervals_) return intervals_->log_term(*solver_, solver_->mass(), *solved_, true);
  return saddlepoint_->log_term(solver_->frame(), solver_->covariance());
}

double Projector::saddlepoint_term() {
  const std::optional<Totals>& totals = geometry_->totals;
  if (!totals) return approximate_term();
  const double weight = geometry_->face.width() == 2 ? totals->gaussian_weight(scores()) : 0;
  if (weight == 1) return approximate_term();
  const Vector tilt = solver_->face_multipliers();
  const double exact =
      totals->log_probability(*solved_, tilt) + geometries_.problem().n * divergence();
  return weight > 0 ? (1 - weight) * exact + weight * approximate_term() : exact;
}

double Projector::approximate_term() {
  const Problem& problem = geometries_.problem();
  if (intervals_) return intervals_->log_term(*solver_, solver_->mass(), *solved_, false);
  const double finishing = problem.knows_ends() || problem.ends.unknown > 0
                               ? solver_->finishing_term(problem.ends, problem.n)
                               : 0;
  const double plain = gaussian_term();
  return finishing + (largest_ ? largest_->log_term(*solver_, scores(), plain) : plain);
}

bool Projector::turns_on_rare_values() {
  // As when a value that sets the variance is expected less than one and a half times.
  constexpr double kRareShare = 0.3;
  return !geometry_->totals && scores().share_of_outliers(geometries_.problem().n) > kRareShare;
}

const Scores& Projector::scores() {
  if (!std::exchange(has_scores_, true)) scores_.fit(*solver_, *solved_);
  return scores_;
}

Vector Projector::by_model_cell(Vector on_face) const {
  const Indices& cells = geometry_->face.cells;
  if (is_whole()) return on_face;
  Vector result = Vector::Zero(geometries_.problem().observed_cells());
  for (Index i = 0; i < length(cells) && cells[i] < result.size(); ++i)
    result[cells[i]] = on_face[i];
  return result;
}

}  // namespace sanov
