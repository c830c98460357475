// What users ask of a distribution: its mean, SD, quantiles and Gini coefficient.
#ifndef SANOV_CORE_QUANTITIES_H
#define SANOV_CORE_QUANTITIES_H

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "../family/family.h"
#include "nodes.h"

namespace sanov {

struct Quantity {
  enum class Kind : std::uint8_t { kMean, kSd, kGini, kQuantile };

  Kind kind;
  double probability;  // Of a quantile.
};

// Takes the family's closed forms, or else a quadrature whose nodes serve one value after another.
// It is for use on one thread.
class Quantities {
 public:
  explicit Quantities(FamilyPointer family) : family_(std::move(family)) {}

  // One that diverges is infinite. NaN is one that does not exist, or could not be found.
  double operator()(const Quantity& quantity, const double* theta);

 private:
  double integrate(Quantity::Kind kind, const double* theta);
  double gini_on_nodes(const double* theta) const;

  FamilyPointer family_;
  std::unique_ptr<Nodes> nodes_;
};

}  // namespace sanov

#endif
