// Projects one model after another onto one problem's set. The face is found anew only when the
// model's zeros change.
#ifndef SANOV_CORE_PROJECTOR_H
#define SANOV_CORE_PROJECTOR_H

#include <memory>
#include <optional>

#include "intervals.h"
#include "largest.h"
#include "saddlepoint.h"
#include "solver.h"
#include "totals.h"

namespace sanov {

struct Settings {
  double tolerance = 1e-8;
  bool saddlepoint = false;
  bool diagnoses = false;  // Outcomes say whether their log term is rough, which takes time.
};

// The cells that are allowed and have a positive probability.
Mask possible_cells(const Problem& problem, const Vector& log_p);

// All that follows from a problem and a pattern of zeros.
struct Geometry {
  Mask possible;
  Face face;
  Resolution resolution;
  std::optional<Totals> totals;  // If their probability can be found exactly.
};

// The geometries that a sweep is likely to need, built before its threads start.
class GeometryCache {
 public:
  GeometryCache(const Problem& problem, const Settings& settings, const Vector& typical_log_p,
                Monitor& monitor);

  const Problem& problem() const { return problem_; }
  const Settings& settings() const { return settings_; }
  Monitor& monitor() const { return monitor_; }
  std::shared_ptr<const Geometry> geometry(const Mask& possible) const;

 private:
  const Problem& problem_;
  Settings settings_;
  Monitor& monitor_;
  std::shared_ptr<const Geometry> complete_;
  std::shared_ptr<const Geometry> typical_;
};

class Projector {
 public:
  explicit Projector(const GeometryCache& geometries) : geometries_(geometries) {}

  // `log_p` has the model's cells, padded with -Inf, and must stay as it is while results are read.
  Status solve(const Vector& log_p, bool turning);

  // Before a first solve, which then starts from the multipliers of a like problem, by component.
  void start_at(const Vector& multipliers, const Vector& log_p);

  // For an optimal or boundary solution:
  double divergence() const;
  double saddlepoint_term();
  double gaussian_term();  // Its part that takes the sums to be Gaussian.
  const std::shared_ptr<const Geometry>& geometry() const { return geometry_; }
  Solver& solver() { return *solver_; }
  const Vector& log_p_on_face() const { return *solved_; }
  bool turns_on_rare_values();  // And so the sums are far from Gaussian, unless added up exactly.
  const Scores& scores();
  const std::optional<LargestObservation>& largest() const {
    return intervals_ ? intervals_->largest() : largest_;
  }
  Vector by_model_cell(Vector on_face) const;
  Vector mass() const { return by_model_cell(solver_->mass()); }
  Vector multipliers() const { return by_component(*solver_); }

  // After a log term: the solution about which it was expanded, well inside any intervals.
  Vector central_mass() const { return by_model_cell(central().mass()); }
  Vector central_multipliers() const { return by_component(central()); }

 private:
  void match_zeros(const Vector& log_p);
  Solver& central() const { return intervals_ ? intervals_->solver() : *solver_; }
  double approximate_term();
  bool is_whole() const;  // The face's cells are just the model's.

  const GeometryCache& geometries_;
  std::shared_ptr<const Geometry> geometry_;
  bool has_zeros_ = false;
  std::unique_ptr<Solver> solver_;
  std::optional<Saddlepoint> saddlepoint_;
  std::optional<LargestObservation> largest_;
  std::optional<IntervalIntegral> intervals_;
  Scores scores_;
  bool has_scores_ = false;
  Vector on_face_;
  const Vector* solved_ = nullptr;  // What the solver was given.
};

}  // namespace sanov

#endif
