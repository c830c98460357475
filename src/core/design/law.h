// The law of one observation, or of one step of a stationary chain, on finitely many points.
#ifndef SANOV_CORE_DESIGN_LAW_H
#define SANOV_CORE_DESIGN_LAW_H

#include <functional>

#include "../family/family.h"
#include "markov.h"

namespace sanov::design {

struct Law {
  Doubles points;  // One point after another; a step is its end and then its start.
  Doubles mass;
  Chain chain;  // It has no states if the data are independent.
};

// A design needs only a rough law for each parameter value. An efficiency that is reported needs
// more.
enum class Detail : bool { kRough, kFine };

// Some values of a model's parameters, which are known by their numbers. The first ones stand for
// the prior. After them comes a neighbour of each along the first parameter, then along the second.
struct Members {
  Doubles weights;  // Of those that stand for the prior.
  Sizes spares;     // Further members that may be anchors.
  Size parameters = 0;
  Size variables = 1;  // The numbers in a point.

  // On a finite support every law is on all the cells, so its points are left out.
  bool is_finite = false;

  // A built-in density is zero only by underflow, so a member for which it is can be passed over.
  bool is_positive = false;

  // The masses need not sum to 1, and a chain's may be left out.
  std::function<Law(Size member, Detail detail)> law;

  // A column for each member. Those of independent data need not be normalised.
  std::function<Table(const Doubles& points, const Sizes& members)> log_densities;

  std::function<void()> checkpoint;
};

// What stops a design, and at which member.
struct Failure {
  enum Kind : std::uint8_t { kNoMass, kZeroDensity, kNoDifference } kind;
  Size member;
};

// Normalised. Throws a Failure if it has no mass.
Law law_of(const Members& members, Size member, Detail detail);

// What is new in each column of `values` at each point, scaled so that their cross product is n
// times the covariance of their means over n steps. For a chain this includes a step's later
// effects.
Table innovations(const Law& law, Table values);

// The log ratio to each neighbour of a member, as innovations of variance 1, or 0 if it has none.
Table scores(const Members& members, Size member, const Law& law);

// Of one variable on a range.
Law family_law(const FamilyPointer& family, const double* theta, Detail detail);

// By interpolation between increasing `points`. The probabilities must increase.
Doubles quantiles(const Doubles& points, const Doubles& mass, const Doubles& probabilities);

}  // namespace sanov::design

#endif
