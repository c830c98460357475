#include "problem.h"

#include <algorithm>
#include <utility>

namespace sanov {

Problem::Problem(Network cells, const MatrixView& h, Vector lower, Vector upper, double n,
                 Ends ends, Mask allowed)
    : network(std::move(cells)),
      supply(Vector::Zero(network.nodes)),
      h(h),
      lower(std::move(lower)),
      upper(std::move(upper)),
      n(n),
      ends(std::move(ends)),
      allowed(std::move(allowed)) {
  const double forget = network.forget = this->ends.forget;
  if (knows_ends()) {
    supply = (this->ends.starts - this->ends.finishes) / n;
  } else if (this->ends.net.size() > 0) {
    supply = this->ends.net;
  } else if (this->ends.unknown > 0) {
    const Index states = network.nodes;
    const Index source = states;
    const Index sink = states + 1;
    network.nodes += 2;
    for (Index state = 0; state < states; ++state) {
      network.add_row(source, {state});
      network.add_row(state, {sink});
    }
    supply = Vector::Zero(network.nodes);
    const double finishing = this->ends.unknown / n;
    supply[source] = forget * std::max(finishing - (1 - forget), 0.0);
    supply[sink] = -finishing / forget;
  }
}

Events events_of(const Vector& lower, const Vector& upper, bool are_events,
                 std::optional<Interval> variance) {
  Mask is_event(lower.size());
  for (Index j = 0; j < lower.size(); ++j) is_event[j] = are_events && lower[j] < upper[j] ? 1 : 0;
  return {is_event, Vector::Zero(lower.size()), variance};
}

}  // namespace sanov
