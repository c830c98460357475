// A primal-dual interior-point method: slow, but it needs no start, and neither probabilities of
// exp(-1e6) nor classes of states that hardly meet slow it further.
#ifndef SANOV_CORE_BARRIER_H
#define SANOV_CORE_BARRIER_H

#include "../kernel/parallel.h"
#include "face.h"

namespace sanov {

struct BarrierResult {
  Status status = Status::kUnverified;  // Optimal only if a feasible type and the dual bound agree.
  double divergence = 0;
  Vector point;  // As in FlowSystem, for the face's own features.
  Vector mass;   // Padded.
};

// Stops early at an error of `wanted`, as a share of 1 + D.
BarrierResult solve_by_barrier(const Face& face, const Vector& log_p, double wanted,
                               Monitor& monitor);

}  // namespace sanov

#endif
