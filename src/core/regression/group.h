// One group's likelihood as a function of its predictors, with the approximations that make it
// cheap.
#ifndef SANOV_CORE_REGRESSION_GROUP_H
#define SANOV_CORE_REGRESSION_GROUP_H

#include <memory>
#include <vector>

#include "../likelihood/term.h"
#include "design.h"
#include "interpolation.h"

namespace sanov::regression {

// From the predictors to the parameters that a term takes.
struct Parameters {
  Vector typical;  // Those with no predictor keep these values.
  Indices places;
  std::vector<Link> links;
};

// For one thread.
class ExactLikelihood {
 public:
  ExactLikelihood(const Term& term, const Parameters& parameters, int level);

  // NaN if it could not be verified.
  double operator()(const double* predictors);

  const Vector& last_theta() const { return theta_; }
  bool was_rough() const { return was_rough_; }

 private:
  const Parameters& parameters_;
  std::unique_ptr<Evaluator> evaluator_;
  double n_;
  Vector theta_;
  bool was_rough_ = false;
};

class Group {
 public:
  Group(TermPointer term, const Parameters& parameters)
      : term_(std::move(term)), parameters_(&parameters) {}

  const Term& term() const { return *term_; }
  ExactLikelihood exact() const { return {*term_, *parameters_, level_}; }
  const Interpolation& table() const { return table_; }
  double error() const { return error_; }
  bool is_rough() const { return is_rough_; }

  // These take columns of predictors that are spread like the posterior.
  void fit_quadratic(const Matrix& draws);
  // Makes a new table if the present one does not serve the draws. False if it was off at them by
  // enough to matter.
  bool tabulate(const Matrix& draws);

  Quadratic quadratic;

 private:
  void settle_level(const Matrix& checks);

  TermPointer term_;
  const Parameters* parameters_;
  int level_ = 0;
  Interpolation table_;
  double step_ = 0;
  double error_ = 0;  // The root mean square, in the log likelihood.
  double level_error_ = 0;
  bool is_rough_ = false;
};

}  // namespace sanov::regression

#endif
