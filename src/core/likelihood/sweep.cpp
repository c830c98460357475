#include "sweep.h"

#include <algorithm>
#include <utility>

namespace sanov {
namespace {

constexpr Index kValuesInStretch = 256;
constexpr Index kMostPairsOfStretches = 64;
constexpr Index kCellsBetweenReports = 100000;
constexpr Index kCellsOfOverhead = 100;

// Each stretch pays for one cold start, and a thread is worth starting only for enough work.
Index count_stretches(Index values, Index cells) {
  if (values * cells < kCellsWorthAThread || values < 4) return 1;
  return 2 * std::clamp<Index>(values / kValuesInStretch, 1, kMostPairsOfStretches);
}

// Parameters that never change would only lengthen the planning.
Walk walk_through(const Matrix& thetas) {
  Matrix coordinates(thetas.cols(), thetas.rows());
  Index kept = 0;
  for (Index j = 0; j < thetas.rows() && thetas.cols() > 0; ++j) {
    if ((thetas.row(j).array() != thetas(j, 0)).any()) coordinates.col(kept++) = thetas.row(j);
  }
  return plan_walk(MatrixView(coordinates.data(), coordinates.rows(), kept));
}

}  // namespace

Route::Route(Matrix values, const MatrixView& coordinates)
    : thetas(std::move(values)), walk(plan_walk(coordinates)) {}

Route::Route(const Matrix& values) : thetas(values), walk(walk_through(values)) {}

std::vector<Outcome> sweep(const Term& term, const Route& route, Effort effort, int level,
                           const Resources& resources) {
  const TermTraits& traits = term.traits();
  const Indices& order = route.walk.order;
  const int threads = traits.is_thread_safe || traits.batch > 0 ? resources.threads : 1;
  const Index batch = traits.batch > 0 ? traits.batch : route.size();
  const Index report_every = 1 + kCellsBetweenReports / (traits.cost + kCellsOfOverhead);
  std::vector<Outcome> outcomes(route.size());
  for (Index first = 0; first < route.size(); first += batch) {
    const Index values = std::min(batch, route.size() - first);
    if (traits.batch > 0) {
      Matrix thetas(route.thetas.rows(), values);
      for (Index i = 0; i < values; ++i) thetas.col(i) = route.thetas.col(order[first + i]);
      term.preload(thetas);
    }
    const Index stretches = count_stretches(values, traits.cost);
    parallel_for(stretches, threads, resources.monitor, [&](Index stretch) {
      const std::unique_ptr<Evaluator> evaluate = term.evaluator(level);
      const Index end = first + values * (stretch + 1) / stretches;
      for (Index step = first + values * stretch / stretches; step < end;) {
        const Index pause = std::min(end, step + report_every);
        if (resources.counts_values) resources.monitor.advance(pause - step);
        for (; step < pause; ++step) {
          const double* theta = route.thetas.data() + order[step] * route.thetas.rows();
          outcomes[order[step]] = (*evaluate)(theta, effort, route.walk.turns[step] != 0);
        }
        resources.monitor.checkpoint();
      }
    });
  }
  return outcomes;
}

}  // namespace sanov
