// From R's plan of a fit, made by fit_plan(), to the core's result and back.
#ifndef SANOV_GLUE_FIT_H
#define SANOV_GLUE_FIT_H

#include <exception>
#include <functional>
#include <optional>

#include "core/posterior/fit.h"
#include "core/posterior/grid.h"
#include "glue_term.h"

namespace glue {

// The arguments are the results of model_thetas() and core_ranges().
sanov::ParameterMap parameter_map(SEXP rows, SEXP ranges);

// What `work` returns, or a list whose `failure` says why it has no result.
Rcpp::List or_failure(const std::function<Rcpp::List()>& work);

// One of these is set.
struct FitResult {
  std::optional<sanov::GridFit> on_grid;
  std::optional<sanov::Fit> on_ranges;
  std::exception_ptr failure;  // Only what or_failure() can report.

  Rcpp::List as_list() const;
};

class Fitter {
 public:
  explicit Fitter(const Rcpp::List& plan);

  const sanov::ParameterMap& map() const { return map_; }

  // Any thread may call it, unless the prior, the terms or `seed` call R.
  FitResult operator()(const sanov::Terms& terms, const std::function<std::uint64_t()>& seed,
                       const sanov::Resources& resources, bool is_coarse = false) const;

 private:
  sanov::ParameterMap map_;
  sanov::Prior prior_;
  std::optional<sanov::Route> route_;  // Through a grid.
  double slack_;
};

}  // namespace glue

#endif
