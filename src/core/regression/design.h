// How the groups' parameters depend on coefficients and on their clusters' effects.
#ifndef SANOV_CORE_REGRESSION_DESIGN_H
#define SANOV_CORE_REGRESSION_DESIGN_H

#include <algorithm>
#include <cstdint>
#include <vector>

#include "../kernel/base.h"

namespace sanov::regression {

// From a linear predictor to a parameter between `lower` and `upper`.
struct Link {
  // Under the probit link, a standard normal predictor is uniform between the ends.
  enum class Kind : std::uint8_t { kIdentity, kLog, kLogit, kProbit, kLogProbit };

  double value(double predictor) const;
  double predictor(double value) const;

  Kind kind = Kind::kIdentity;
  double lower = 0;
  double upper = 0;
};

// Columns of a model matrix, which has a row for each and a column for each group.
struct Covariates {
  Matrix values;
  Indices owner;  // The predictor that each one adds to.

  Index size() const { return values.rows(); }

  void add(Index group, const double* coefficients, double* predictors) const {
    const double* x = values.col(group).data();
    for (Index i = 0; i < size(); ++i) predictors[owner[i]] += x[i] * coefficients[i];
  }
};

// The coefficients have a standard normal prior. Each cluster's effects are normal about zero.
struct Design {
  Matrix offsets;  // A column of predictors for each group.
  Covariates fixed;
  Covariates varying;
  Indices blocks;      // The sizes of the runs of effects that may be correlated.
  Indices cluster_of;  // Each group's. No cluster is empty.

  Index predictors() const { return offsets.rows(); }
  Index groups() const { return offsets.cols(); }
  Index clusters() const { return *std::max_element(cluster_of.begin(), cluster_of.end()) + 1; }
};

// A value of everything that is unknown.
struct State {
  Vector spread;  // See covariance.h.
  Vector coefficients;
  Matrix effects;  // A column for each cluster.
};

// A column for each group.
Matrix predictors(const Design& design, const State& state);

}  // namespace sanov::regression

#endif
