// What order statistics say of a model, from the masses of the cells into which their intervals cut
// the line. Edge i lies before cell i, and a last edge follows the last cell.
#ifndef SANOV_CORE_ORDER_STATISTICS_H
#define SANOV_CORE_ORDER_STATISTICS_H

#include "../kernel/base.h"

namespace sanov {

// Bounds on how many observations lie before each edge. The outer edges hold 0 and the total.
struct Gates {
  Vector lower;
  Vector upper;
};

// The counts within the gates that are nearest the model in relative entropy. Drawn against the
// model's distribution function, their running sum is a string pulled taut through the gates.
class TautString {
 public:
  explicit TautString(Gates gates);

  // Returns the sum of count * log(count / mass), which is infinite if no counts fit.
  double pull(const Vector& log_mass);

  const Vector& heights() const { return heights_; }
  // For each cell, log(count / mass).
  const Vector& log_slopes() const { return log_slopes_; }

 private:
  double pull_between(const Vector& log_mass, Index first, Index last);

  Gates gates_;
  Vector mass_;
  Vector heights_;
  Vector log_slopes_;
};

// The probability that the order statistic of each rank lies between its two edges. Ranks increase
// by at least one, and may be fractions. The distribution function maps the statistics to points
// whose gaps are Dirichlet, so this is a density's integral over a box. It is taken by Laplace's
// method with each side's limits kept: exact for narrow intervals, and near 1 for wide ones.
class OrderProbability {
 public:
  OrderProbability(double n, const Vector& ranks, Indices from, Indices to, Index cells);

  // Without the Dirichlet's normalising constant.
  double log_probability(const Vector& log_mass);

 private:
  double log_integrals(const Vector& log_mass) const;

  Vector ranks_;  // With 0 before them and n + 1 after.
  Indices from_;
  Indices to_;
  TautString string_;
  Vector log_gaps_;
};

}  // namespace sanov

#endif
