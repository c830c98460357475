// What the solvers for independent data and for chains have in common.
#ifndef SANOV_CORE_SOLVER_H
#define SANOV_CORE_SOLVER_H

#include <memory>

#include "../kernel/parallel.h"
#include "frame.h"

namespace sanov {

// Minimises relative entropy over one face, for one model after another.
class Solver {
 public:
  Solver(const Face& face, double tolerance, Monitor& monitor)
      : frame_(face), tolerance_(tolerance), monitor_(monitor) {}
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  virtual ~Solver() = default;

  // `log_p` is finite on the face's cells and padded with -Inf; it must stay as it is while the
  // results are read. `turning` says not to extrapolate from earlier solutions.
  virtual Status solve(const Vector& log_p, bool turning) = 0;

  // Takes its first guess from multipliers for the face's columns, which may have been shifted.
  virtual void start_at(const Vector& /*multipliers*/) {}

  // In place of solve(), where such multipliers are known to be the solution.
  virtual void rest_at(const Vector& /*multipliers*/, const Vector& /*log_p*/) {}

  // The minimising type, by cell of the face.
  virtual Vector mass() = 0;

  // The log chance that n steps of the minimising chain stop at the finishes, where those are
  // known. It also brings covariance() into line with the ends.
  virtual double finishing_term(const Ends& /*ends*/, double /*n*/) { return 0; }

  // For a chain: what a step through each cell adds to the expected sum of a column, counting what
  // it leads to. The sum is a martingale with these increments.
  virtual Vector innovations(Index /*column*/) const { return {}; }

  double divergence() const { return divergence_; }
  const Frame& frame() const { return frame_; }

  // Both in the frame's coordinates. The covariance leaves out column 0; for a chain it is that of
  // sqrt(n) times the mean.
  auto multipliers() const { return point_.head(frame_.width()); }
  auto potentials() const { return point_.tail(point_.size() - frame_.width()); }
  const Matrix& covariance() const { return covariance_; }

  // The multipliers for the face's own columns, as start_at() takes them.
  Vector face_multipliers() const { return frame_.mixing() * multipliers(); }

 protected:
  Frame frame_;
  double tolerance_;
  Monitor& monitor_;
  double divergence_ = 0;
  Vector point_;  // The multipliers, then for a chain each node's potential.
  Matrix covariance_;
};

// Its multipliers for the problem's own components. Those of a face may be infinite.
inline Vector by_component(const Solver& solver) {
  const Face& face = solver.frame().face();
  const Vector unmixed = solver.face_multipliers();
  Vector result = Vector::Zero(face.infinite_multipliers.size());
  for (Index j = 1; j < face.width(); ++j) result[face.columns[j].component] = unmixed[j];
  return (face.infinite_multipliers.array() == 0)
      .select(result, face.infinite_multipliers * kInfinity);
}

std::unique_ptr<Solver> independent_solver(const Face& face, double tolerance, Monitor& monitor);
std::unique_ptr<Solver> chain_solver(const Face& face, double tolerance, Monitor& monitor);

}  // namespace sanov

#endif
