// The posterior of a model whose parameters follow formulas, where each group has its own term.
#ifndef SANOV_CORE_REGRESSION_H
#define SANOV_CORE_REGRESSION_H

#include <optional>
#include <vector>

#include "../likelihood/pool.h"
#include "chain.h"

namespace sanov::regression {

// The normal prior of a predictor. What is NaN is taken from the data.
struct PredictorPrior {
  double centre = 0;
  double width = 0;
  double unit = 0;   // The scale of the prior for the SDs of its effects.
  Index scale = -1;  // For a location, the place of the parameter that has its units.
};

struct Problem {
  // The fixed covariates of each predictor are orthogonal, with a mean square of one.
  Design design;
  Terms terms;
  Parameters parameters;
  std::vector<PredictorPrior> priors;
  // The typical parameters are those of a pooled fit. Otherwise they say nothing of the data.
  bool is_piloted = false;
};

struct Result {
  Draws draws;  // The coefficients, and then the covariance's report.
  // Fewer draws, each with the coefficients, the covariance's root and then all the effects.
  Matrix states;
  std::vector<PredictorPrior> priors;
  double error = 0;  // The root mean square of the errors in the groups' log likelihoods.
  Index rough_groups = 0;
};

// None if the terms do not say where to start.
std::optional<Result> sample(Problem problem, Random& random, Resources resources);

}  // namespace sanov::regression

#endif
