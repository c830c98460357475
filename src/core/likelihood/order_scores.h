// Normal scores of a summary's order figures, for the test of fit. A continuous model's
// distribution function turns the figures into those of a uniform sample. Given the figures on
// either side, each is then a Beta variable, independent of the rest, so their normal scores stand
// in for standardised means at any sample size.
#ifndef SANOV_CORE_ORDER_SCORES_H
#define SANOV_CORE_ORDER_SCORES_H

#include <vector>

#include "../family/family.h"
#include "summary.h"
#include "term.h"

namespace sanov {

// Whether the figures are distinct and inside a continuous support, and the sample is large enough
// that the rule which made its quartiles hardly matters.
bool can_be_scored(const Summary& summary, const Support& support);

// Its deviance, 2 n D, is the sum of the squared scores of the middles of the figures' intervals.
class ScoreTerm : public Term {
 public:
  ScoreTerm(FamilyPointer family, const Summary& summary);

  const TermTraits& traits() const override { return traits_; }
  std::unique_ptr<Evaluator> evaluator(int level) const override;

  Vector scores(const double* theta) const;

  // What the rounding of the figures adds to the deviance, on average.
  double rounding_variance(const double* theta) const;

 private:
  // A figure, and the nearest on either side of those before it, as places among the edges.
  struct Condition {
    Index below;
    Index figure;
    Index above;
  };

  FamilyPointer family_;
  TermTraits traits_;
  std::vector<OrderFigure> figures_;
  std::vector<double> edges_;  // The figures, between -Inf and Inf.
  std::vector<double> ranks_;  // By edge.
  std::vector<Condition> conditions_;
};

}  // namespace sanov

#endif
