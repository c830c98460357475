// The likelihood of a summary's extremes and quantiles, as order statistics.
#ifndef SANOV_CORE_ORDER_TERM_H
#define SANOV_CORE_ORDER_TERM_H

#include <vector>

#include "order_cells.h"
#include "term.h"

namespace sanov {

// The probability of the figures from the masses of their cells, or where they are exact on a
// continuous support, their density. Everything that an interval means to them is here.
class OrderLikelihood {
 public:
  // Both must outlive it.
  OrderLikelihood(const OrderCells& cells, const Family& family);

  // Adds the log likelihood to the outcome's log term, and sets what other rules for quartiles
  // would add. The cells of no width take their density from the family at `theta`.
  void add_to(Outcome& outcome, const Vector& log_mass, const double* theta);

 private:
  void find_point_densities(const double* theta);
  double at_ranks(std::size_t rule, const Vector& log_mass);

  const OrderCells& cells_;
  Indices points_;  // The cells of no width.
  LogDensity density_;
  std::vector<double> densities_;
  std::vector<double> constants_;  // By rule.
  // By rule; or empty, if the figures are distinct points, whose density has a closed form.
  std::vector<OrderProbability> probabilities_;
  Vector widened_;
};

// The least relative entropy from the model to shares that pass through some gates.
class OrderDivergence {
 public:
  explicit OrderDivergence(const Gates& gates);

  Outcome operator()(const Vector& log_mass);

 private:
  TautString string_;
  Indices excluded_;  // The cells that hold no observation.
};

// What all the terms of a summary have in common.
TermTraits summary_traits(const Summary& summary, const Family& family);

// For the order figures alone. Without `has_log_term`, the likelihood is exp(-n D).
TermPointer order_term(FamilyPointer family, const Summary& summary, bool has_log_term);

}  // namespace sanov

#endif
