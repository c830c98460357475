// The few figures that a table of many studies keeps of each posterior.
#ifndef SANOV_CORE_ESTIMATES_H
#define SANOV_CORE_ESTIMATES_H

#include <optional>
#include <vector>

#include "../quadrature/quantities.h"
#include "fit.h"

namespace sanov {

struct Estimands {
  std::vector<double> probabilities;  // Of the quantiles of each parameter and derived quantity.
  std::vector<double>
      outline;  // Of those from which the notes are read. With none, the axes are left out.
  FamilyPointer family;
  std::vector<Quantity> derived;
  Index points = 0;  // How many stand for the posterior of the derived quantities.
};

// A column for each study. The divergence of one that is not recorded stays NaN.
struct Estimates {
  Estimates(Index studies, Index axes, Estimands wanted);

  // Gives the parameters of the node that has the least divergence. A coarse fit gives nothing
  // unless it is accurate and nearly normal. Threads may record different studies at once.
  std::optional<Vector> record(Index study, const Fit& fit, bool is_coarse);

  // For a study that is one term of shares, with the parameters that record() gave.
  void record_shares(Index study, const Terms& terms, const Fit& fit, const Vector& best,
                     const Resources& resources);

  Estimands estimands;
  Matrix quantiles;               // Those of each axis in turn, and then of each derived quantity.
  std::vector<Matrix> positions;  // By axis: the outline, in the unit box.
  Vector log_evidence;
  // At the best node. These bound the tests of fit, so that few studies need them.
  Vector divergence;
  Vector full_groups;
  Vector score_deviance;
  Vector score_count;
  // The test of fit itself, for shares that need no pooling. Otherwise NaN.
  Vector deviance;
  Vector freedom;

 private:
  bool record_derived(const Fit& fit, bool is_coarse, double* out) const;

  // The outline's probabilities and then the others, and the normal scores of those.
  std::vector<double> all_;
  std::vector<double> all_scores_;
  std::vector<double> scores_;
};

// Quantiles of a mixture, each of whose `parts` is given by `size` evenly spaced quantiles.
std::vector<double> mixed_quantiles(const std::vector<const double*>& parts, Index size,
                                    const Vector& log_weights,
                                    const std::vector<double>& probabilities);

}  // namespace sanov

#endif
