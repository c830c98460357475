// Order figures beside other facts. Their gates join the facts as bounds on shares, and the
// projection gives exp(-n D) and the facts' saddlepoint term. What that lacks is the order
// statistics' own term, densities and all, given the facts. It is taken under the model as the
// facts alone tilt it, so that order statistics add nothing to a sufficient statistic.
#ifndef SANOV_CORE_ORDER_GATES_H
#define SANOV_CORE_ORDER_GATES_H

#include "node_projector.h"
#include "order_term.h"

namespace sanov {

struct OrderGates {
  OrderGates(const Summary& summary, const Support& support);

  // Quadrature cannot put an observation on a point, as an extreme or a tie requires. So on a
  // continuous support each figure is widened a little, which loses next to nothing.
  Summary widened;
  OrderCells cells;
  OrderCells reported;      // The cells before that.
  double log_widening = 0;  // From the probability of `cells` to the likelihood of `reported`.

  // The range outside which the gates allow nothing, and a bound on a share for each other gate.
  Sums sums;
  Vector blur;  // For each of those, as in Events.
};

class OrderCorrection {
 public:
  // Both must outlive it.
  OrderCorrection(const OrderGates& gates, const Family& family, bool has_log_term);

  // For the projector's solved outcome at `theta`, in whose sums the gates come last.
  Outcome operator()(Outcome outcome, NodeProjector& projector, const double* theta);

 private:
  Outcome under_model(const OrderCells& cells, OrderDivergence& divergence, const double* theta);
  void find_tilted_masses(NodeProjector& projector);

  const OrderGates& gates_;
  const Family& family_;
  OrderDivergence divergence_;
  OrderDivergence reported_divergence_;
  std::optional<OrderLikelihood> likelihood_;
  Vector log_mass_;
  Vector tilted_;
};

}  // namespace sanov

#endif
