#include "glue_fit.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/posterior/refine.h"
#include "glue_family.h"
#include "glue_posterior.h"

using Rcpp::Named;

namespace glue {
namespace {

// A factor of about ten million.
constexpr double kUsualRemote = 16;

// `coordinates` are NULL, unless the parameters in the core say nothing of which values are near.
sanov::Route route(SEXP rows, SEXP coordinates) {
  if (coordinates == R_NilValue) return sanov::Route(thetas(rows));
  return {thetas(rows), matrix_view(coordinates)};
}

Rcpp::List failed(const char* reason, const sanov::Vector& theta) {
  return Rcpp::List::create(Named("failure") = Rcpp::List::create(Named("reason") = reason,
                                                                  Named("theta") = numeric(theta)));
}

sanov::ParameterRange range(const Rcpp::List& given) {
  const auto number = [&](const char* name, double otherwise) {
    SEXP value = field(given, name);
    return value == R_NilValue ? otherwise : Rf_asReal(value);
  };
  // In the order of sanov::RangePrior.
  constexpr std::array<std::string_view, 6> kPriors{"even",  "flat",  "rate",
                                                    "share", "shape", "near"};
  SEXP prior = field(given, "prior");
  const std::string_view name = prior == R_NilValue ? kPriors[0] : CHAR(Rf_asChar(prior));
  return {static_cast<sanov::Index>(number("parameter", 1)) - 1,
          number("lower", 0),
          number("upper", 1),
          number("log", 0) != 0,
          static_cast<sanov::RangePrior>(std::find(kPriors.begin(), kPriors.end(), name) -
                                         kPriors.begin()),
          number("width", 0),
          number("centre", 0),
          number("scale", 1),
          number("remote", kUsualRemote),
          static_cast<sanov::Index>(number("unit", 0)) - 1};
}

// A column for each range: its centre and its scale.
Rcpp::NumericMatrix placement(const sanov::ParameterMap& map) {
  Rcpp::NumericMatrix result(2, static_cast<int>(map.ranges.size()));
  for (int j = 0; j < result.ncol(); ++j) {
    result(0, j) = map.ranges[j].centre;
    result(1, j) = map.ranges[j].scale;
  }
  return result;
}

Rcpp::List grid_fields(const sanov::GridFit& fit) {
  Rcpp::IntegerVector status(sanov::length(fit.status));
  std::transform(fit.status.begin(), fit.status.end(), status.begin(),
                 [](sanov::Status each) { return static_cast<int>(each); });
  return Rcpp::List::create(Named("divergence") = fit.divergence, Named("status") = status,
                            Named("log_likelihood") = fit.log_likelihood,
                            Named("posterior") = fit.weight,
                            Named("log_evidence") = fit.log_evidence);
}

}  // namespace

sanov::ParameterMap parameter_map(SEXP rows, SEXP ranges) {
  sanov::ParameterMap map{thetas(rows), {}};
  for (SEXP given : Rcpp::List(ranges)) map.ranges.push_back(range(given));
  return map;
}

Rcpp::List or_failure(const std::function<Rcpp::List()>& work) {
  try {
    return work();
  } catch (const sanov::PosteriorFailure& error) {
    return failure(error);
  } catch (const sanov::Runaway& error) {
    return Rcpp::List::create(
        Named("failure") = Rcpp::List::create(Named("reason") = "improper",
                                              Named("axis") = static_cast<int>(error.axis + 1)));
  } catch (const sanov::Unverified& error) {
    return failed("unverified_theta", error.theta);
  } catch (const sanov::NotConverged&) {
    return failed("not_converged", {});
  }
}

Rcpp::List FitResult::as_list() const {
  return or_failure([&] {
    if (failure) std::rethrow_exception(failure);
    return Rcpp::List::create(
        Named("fields") = on_grid ? grid_fields(*on_grid) : posterior(on_ranges->posterior),
        Named("least") = on_grid ? on_grid->least : on_ranges->least,
        Named("error") = on_grid ? on_grid->error : on_ranges->posterior.error,
        Named("placement") = placement(on_grid ? sanov::ParameterMap() : on_ranges->map));
  });
}

Fitter::Fitter(const Rcpp::List& plan) : slack_(Rcpp::as<double>(plan["slack"])) {
  prior_.log_weights = vector_or_empty(field(plan, "log_weights"));
  if (Rf_length(plan["ranges"]) == 0) {
    route_.emplace(route(plan["thetas"], field(plan, "coordinates")));
    return;
  }
  map_ = parameter_map(plan["thetas"], plan["ranges"]);
  prior_.uses_ranges = true;
  if (SEXP shared = field(plan, "shared"); shared != R_NilValue) prior_.shared = family(shared);
  SEXP given = field(plan, "log_density");
  if (given == R_NilValue) return;
  prior_.log_density = [call = Rcpp::Function(given)](const sanov::Matrix& thetas,
                                                      const sanov::Indices& grid_rows) {
    Rcpp::IntegerVector rows(sanov::length(grid_rows));
    std::transform(grid_rows.begin(), grid_rows.end(), rows.begin(),
                   [](sanov::Index row) { return static_cast<int>(row + 1); });
    const Rcpp::NumericVector values = call(matrix(thetas.transpose()), rows);
    return vector_or_empty(values);
  };
}

FitResult Fitter::operator()(const sanov::Terms& terms, const std::function<std::uint64_t()>& seed,
                             const sanov::Resources& resources, bool is_coarse) const {
  FitResult result;
  try {
    if (route_) {
      result.on_grid = sanov::fit_grid(terms, *route_, prior_.log_weights, resources);
    } else {
      result.on_ranges =
          sanov::fit_ranges(terms, map_, prior_, {slack_, seed, {}, is_coarse}, resources);
    }
  } catch (const sanov::PosteriorFailure&) {
    result.failure = std::current_exception();
  } catch (const sanov::Runaway&) {
    result.failure = std::current_exception();
  } catch (const sanov::Unverified&) {
    result.failure = std::current_exception();
  } catch (const sanov::NotConverged&) {
    result.failure = std::current_exception();
  }
  return result;
}

}  // namespace glue

// The values at some positions in a range or, if `is_inverse`, the positions of some values.
// [[Rcpp::export(rng = false)]]
SEXP core_range_values(SEXP range, const Rcpp::NumericVector& x, bool is_inverse) {
  const sanov::ParameterRange read = glue::range(range);
  Rcpp::NumericVector result = Rcpp::clone(x);
  for (double& each : result) each = is_inverse ? read.position(each) : read.value(each);
  return result;
}

// One term's outcomes in full, whatever their status.
// [[Rcpp::export(rng = false)]]
SEXP core_evaluate(SEXP model, SEXP description, SEXP thetas, int level, SEXP options) {
  const glue::Context context(model, options, R_NilValue);
  const sanov::TermPointer term = glue::term(description, context);
  const std::vector<sanov::Outcome> outcomes = sanov::sweep(
      *term, sanov::Route(glue::thetas(thetas)), sanov::Effort::kFull, level, context.resources());
  const auto column = [&](const std::function<double(const sanov::Outcome&)>& read) {
    Rcpp::NumericVector values(sanov::length(outcomes));
    std::transform(outcomes.begin(), outcomes.end(), values.begin(), read);
    return values;
  };
  return Rcpp::List::create(
      Named("divergence") = column(&sanov::Outcome::divergence),
      Named("log_term") = column(&sanov::Outcome::log_term),
      Named("status") = column([](const auto& each) { return static_cast<int>(each.status); }),
      Named("error") = column(&sanov::Outcome::error),
      Named("doubtful") = column(&sanov::Outcome::doubtful),
      Named("is_rough") = column(&sanov::Outcome::is_rough),
      Named("rank") = column(&sanov::Outcome::rank),
      Named("log_cell") = column(&sanov::Outcome::log_cell),
      Named("log_constant") = term->traits().log_constant);
}

// At the rows of `thetas`. A relative divergence is measured from the best of those and of the
// model's own `rows` and `ranges`.
// [[Rcpp::export(rng = false)]]
SEXP core_divergence(SEXP model, SEXP terms, SEXP thetas, SEXP coordinates, SEXP rows, SEXP ranges,
                     SEXP options, SEXP tick) {
  const glue::Context context(model, options, tick);
  return glue::or_failure([&] {
    const sanov::Terms all = glue::terms(terms, context);
    const sanov::Divergences result =
        sanov::divergences(all, glue::route(thetas, coordinates), glue::parameter_map(rows, ranges),
                           context.resources());
    return Rcpp::List::create(Named("divergence") = result.divergence);
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_fit(SEXP model, SEXP terms, SEXP plan, SEXP options, SEXP tick) {
  const glue::Context context(model, options, tick);
  const glue::Fitter fitter(plan);
  return fitter(glue::terms(terms, context), glue::random_seed, context.resources()).as_list();
}
