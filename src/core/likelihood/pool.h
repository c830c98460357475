// Independent samples that share one parameter value.
#ifndef SANOV_CORE_POOL_H
#define SANOV_CORE_POOL_H

#include <array>
#include <vector>

#include "sweep.h"
#include "term.h"

namespace sanov {

// A term for each sample that is not empty.
using Terms = std::vector<TermPointer>;

double total_size(const Terms& terms);
double total_log_constant(const Terms& terms);
bool has_levels(const Terms& terms);

// The sum of several terms' outcomes at one value. Its status is the worst of theirs.
struct Total {
  Status status = Status::kOptimal;
  bool doubtful = false;
  double distance = 0;  // The sum of n * (D - baseline).
  double log_term = 0;
  double headroom = 0;
  double error = 0;
  std::array<double, 2> by_quartile_rule{};

  void add(const Outcome& outcome, double n, double baseline = 0);

  // All the studies are taken to follow one unknown rule for their quartiles.
  double pooled_log_term() const;
  double log_likelihood() const { return pooled_log_term() - distance; }
};

struct PooledSweep {
  std::vector<Total> totals;
  // Each term's baseline: its least D, or 0 if that is infinite. n * D could round the log terms
  // away, where only differences matter.
  std::vector<double> baselines;
  std::vector<double> least;
  double offset = 0;  // The sum of n * baseline.
};

// `baselines` may be those of an earlier sweep, to be kept.
PooledSweep sweep(const Terms& terms, const Route& route, Effort effort, int level,
                  const Resources& resources, const std::vector<double>& baselines = {});

}  // namespace sanov

#endif
