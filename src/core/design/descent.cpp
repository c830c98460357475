#include "descent.h"

#include <cmath>
#include <utility>

#include "columns.h"

namespace sanov::design {
namespace {

// Where the loss is flat, a step of length 1 turns a component by 45 degrees. Where it is curved,
// the curvature counts this many times, as a share of the loss.
constexpr double kCurvatureWeight = 9;

constexpr int kFittingTurns = 2;
constexpr double kFactorRidge = 1e-13;

// Armijo's rule: a step must gain this share of what its slope promises.
constexpr double kSufficientGain = 1e-4;
constexpr double kBacktrack = 0.3;
constexpr int kMostBacktracks = 8;

// The log of the loss has converged when a step gains less.
constexpr double kLeastDescent = 1e-5;

// The factor for the `own` blocks that best goes with the factor `fixed` for the `other` blocks.
Table fit_factor(const std::vector<Table>& own, const std::vector<Table>& other, Table fixed,
                 Size rank) {
  fixed.add_to_diagonal(fixed.trace() > 0 ? kFactorRidge * fixed.trace() : 1);
  const Table inverse = gram(transposed(inverse_root(std::move(fixed))));
  Table factor(own[0].rows(), own[0].columns());
  for (Size i = 0; i < own.size(); ++i) {
    factor.add(std::fmax(dot(inverse, other[i]), 0) / static_cast<double>(rank), own[i]);
  }
  return factor;
}

// One Kronecker product stands for the sum of the curvature's blocks. With it, each step does the
// work of twenty plain ones.
class Preconditioner {
 public:
  Preconditioner(const Loss::Curvature& blocks, const Table& start, double loss) {
    const Size size = start.columns();
    // The loss does not change along the components themselves, so the rows' factor is zero there.
    const Table along = gram(transposed(start));
    Table rows;
    Table columns = identity(size);
    for (int turn = 0; turn < kFittingTurns; ++turn) {
      rows = fit_factor(blocks.rows, blocks.columns, columns, size);
      rows.add(rows.trace(), along);
      columns = fit_factor(blocks.columns, blocks.rows, rows, start.rows() - size);
    }
    rows.add_to_diagonal(kFactorRidge * rows.trace());
    const Spectrum axes = spectrum(columns);
    axes_ = axes.vectors;
    for (const double value : axes.values) {
      Table curvature = identity(start.rows());
      curvature.add(kCurvatureWeight * value / loss, rows);
      roots_.push_back(inverse_root(std::move(curvature)));
    }
  }

  Table operator()(const Table& gradient) const {
    const Table turned = gradient * axes_;
    Table step(turned.rows(), turned.columns());
    for (Size j = 0; j < roots_.size(); ++j) {
      for (Size i = 0; i < turned.rows(); ++i) {
        const double* const axis = roots_[j].column(i);
        add_multiple(i + 1, dot(i + 1, axis, turned.column(j)), axis, step.column(j));
      }
    }
    return step * transposed(axes_);
  }

 private:
  Table axes_;
  std::vector<Table> roots_;  // Of the inverse curvature along each axis.
};

// In logs, so that the search is as thorough where little is lost as where much is.
struct Point {
  Point(const Loss& loss, Table at) : coefficients(std::move(at)) {
    const double value = loss(coefficients, gradient);
    gradient.scale(1 / value);
    log_loss = std::log(value);
  }

  Table coefficients;
  Table gradient;
  double log_loss;
};

struct Secant {
  Table step;
  Table change;  // Of the gradient.
  double curvature;
};

// L-BFGS's two loops. The first step has length 1.
Table uphill(Table gradient, const std::vector<Secant>& secants, const Preconditioner& solve) {
  Doubles shares(secants.size());
  for (Size i = secants.size(); i-- > 0;) {
    shares[i] = dot(secants[i].step, gradient) / secants[i].curvature;
    gradient.add(-shares[i], secants[i].change);
  }
  Table direction = solve(gradient);
  direction.scale(secants.empty() ? 1 / std::sqrt(dot(direction, gradient))
                                  : secants.back().curvature /
                                        dot(secants.back().change, solve(secants.back().change)));
  for (Size i = 0; i < secants.size(); ++i) {
    direction.add(shares[i] - dot(secants[i].change, direction) / secants[i].curvature,
                  secants[i].step);
  }
  return direction;
}

}  // namespace

Descent descend(const Loss& loss, const Table& start, int steps) {
  Point here(loss, start);
  const double first = std::exp(here.log_loss);
  const Preconditioner solve(loss.curvature(start), start, first);
  std::vector<Secant> secants;
  for (int taken = 0, backtracks = 0; taken < steps; ++taken) {
    Table step = uphill(here.gradient, secants, solve);
    step.scale(-1);
    const auto moved = [&] {
      Table coefficients = here.coefficients;
      coefficients.add(1, step);
      return Point(loss, std::move(coefficients));
    };
    if (!(dot(step, here.gradient) < 0)) break;
    Point next = moved();
    const auto is_enough = [&] {
      return next.log_loss <= here.log_loss + kSufficientGain * dot(step, here.gradient);
    };
    for (backtracks = 0; !is_enough() && backtracks < kMostBacktracks; ++backtracks) {
      step.scale(kBacktrack);
      next = moved();
    }
    if (!is_enough()) break;
    Table change = next.gradient;
    change.add(-1, here.gradient);
    const double curvature = dot(step, change);
    if (curvature > 0) secants.push_back({step, change, curvature});
    if (std::exchange(here, next).log_loss - next.log_loss < kLeastDescent) break;
  }
  const double last = std::exp(here.log_loss);
  return {orthonormal(here.coefficients), last, 1 - last / first};
}

}  // namespace sanov::design
