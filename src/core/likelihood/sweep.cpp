#include "sweep.h"

#include <algorithm>

#include "../projection/walk.h"

namespace sanov {
namespace {

// Each stretch pays for one cold start, and a thread is worth starting only for enough work.
Index count_stretches(Index values, Index cells) {
  if (values * cells < 200000 || values < 4) return 1;
  return 2 * std::clamp<Index>(values / 256, 1, 64);
}

}  // namespace

Vector padded_log_p(const Source& source, Index value) {
  Vector log_p = Vector::Constant(padded(source.network().cells()), -kInfinity);
  source.fill(value, log_p.data());
  return log_p;
}

std::vector<Outcome> sweep(const Source& source, const MatrixView& coordinates, int threads,
                           Monitor& monitor, const std::function<TableEvaluator()>& new_evaluator) {
  const Index values = source.values();
  const Index cells = source.network().cells();
  const Walk walk = plan_walk(coordinates);
  const Index stretches = count_stretches(values, cells);
  const Index report_every = 1 + 100000 / (cells + 100);
  std::vector<Outcome> outcomes(values);
  parallel_for(stretches, threads, monitor, [&](Index stretch) {
    const TableEvaluator evaluate = new_evaluator();
    Vector log_p = Vector::Constant(padded(cells), -kInfinity);
    const Index end = values * (stretch + 1) / stretches;
    for (Index step = values * stretch / stretches; step < end;) {
      const Index pause = std::min(end, step + report_every);
      const Index first = step;
      for (; step < pause; ++step) {
        source.fill(walk.order[step], log_p.data());
        outcomes[walk.order[step]] = evaluate(log_p, walk.turns[step] != 0);
      }
      monitor.advance(pause - first);
      monitor.checkpoint();
    }
  });
  return outcomes;
}

}  // namespace sanov
