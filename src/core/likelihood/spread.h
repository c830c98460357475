// An SD with no mean. The types of a given variance are no convex set, so this bounds the mean
// square about a centre, and moves the centre to the minimising type's mean.
#ifndef SANOV_CORE_SPREAD_H
#define SANOV_CORE_SPREAD_H

#include "node_projector.h"
#include "summary.h"

namespace sanov {

class Spread {
 public:
  // `rest` is all else that is known, and `place` roughly where it puts the sample.
  Spread(FamilyPointer family, const Summary& summary, NodeSums rest, Place place);

  // The mean square comes before the rest.
  NodeSums sums_about(double centre) const;

  // Leaves the projector at the centre that it finds. The search starts from a point that depends
  // on `theta` and the data alone, since a model with several modes may have several such centres.
  Outcome operator()(NodeProjector& projector, const double* theta, Effort effort,
                     bool has_log_term) const;

 private:
  struct Trial {
    double centre;
    Outcome outcome;
    double shift;  // The minimising type's mean, less the centre.
  };

  double first_centre(const double* theta) const;
  Trial project(NodeProjector& projector, const double* theta, Effort effort, double centre) const;
  Trial search(NodeProjector& projector, const double* theta, Effort effort, Trial best) const;
  double firmness(NodeProjector& projector, double centre, bool is_central) const;

  FamilyPointer family_;
  NodeSums rest_;
  Interval variance_;
  bool is_event_;
  Interval reach_;  // From the centre, in each tail that is cut.
  std::optional<double> tightest_mean_;
  double centre_of_rest_;
};

}  // namespace sanov

#endif
