// Where the log ratio of two parameter values is in the span of a chain's known sums, their odds
// follow from those sums, and need no projection.
#ifndef SANOV_CORE_CHAIN_CLOSED_FORM_H
#define SANOV_CORE_CHAIN_CLOSED_FORM_H

#include "chain_sketch.h"

namespace sanov::chain {

class ClosedForm {
 public:
  // `transition` and `sketch` must outlive it.
  ClosedForm(const Transition& transition, const Sketch& sketch, const Doubles& reference);

  // Against the reference, if the sums give them.
  std::optional<double> log_odds(const double* theta) const;

 private:
  const Transition& transition_;
  KnownSums sums_;
  Doubles reference_;
};

// Parameter values that the model allows. They are only used to find out whether the statistic is
// sufficient, and then where its constant is easiest to find.
struct Examples {
  std::vector<Doubles> thetas;
  std::vector<Doubles> anchors;  // Those of log ratios, for which alone they are sufficient.
  Doubles lower;                 // Where these differ, a parameter can take any value between them.
  Doubles upper;
};

// The best of the examples, and then a compass search. None unless all have their closed form.
std::optional<Doubles> likeliest(const ClosedForm& form, const Examples& examples);

}  // namespace sanov::chain

#endif
