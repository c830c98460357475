#include "glue_density.h"

#include <algorithm>
#include <cmath>

#include "core/family/mixture_quantiles.h"
#include "core/quadrature/region.h"
#include "core/quadrature/user_family.h"
#include "glue_family.h"

namespace glue {
namespace {

using Doubles = std::vector<double>;

// Marginals and draws are integrated this much less precisely than a likelihood needs.
constexpr double kDisplaySlack = 100;

// A built-in family, as though nothing were known of it but its density and its landmarks.
sanov::UserModel known_by_density(const sanov::FamilyPointer& family, const Doubles& theta) {
  const sanov::Support& support = family->traits().support;
  const auto log_kernel = [family](const double* at, const Doubles& points, std::size_t /*count*/,
                                   bool /*probe*/,
                                   double* out) { family->density_at(points)(at, out); };
  return {{{{support.lower, support.upper}, support.is_whole, false, {}}},
          family->traits().parameters,
          {},
          family->landmarks(theta.data()),
          log_kernel,
          {},
          [](const double* /*theta*/) {}};
}

sanov::UserModel user_model(const Rcpp::List& description) {
  sanov::UserModel model;
  for (const Rcpp::List own : Rcpp::List(description["variables"])) {
    model.variables.push_back({{Rcpp::as<double>(own["lower"]), Rcpp::as<double>(own["upper"])},
                               Rcpp::as<bool>(own["whole"]),
                               Rcpp::as<bool>(own["listed"]),
                               Rcpp::as<Doubles>(own["places"])});
  }
  const int parameters = model.parameters = Rcpp::as<int>(description["parameters"]);
  model.n = Rcpp::as<double>(description["n"]);
  model.members = Rcpp::as<Doubles>(description["members"]);
  model.constants = Rcpp::as<Doubles>(description["constants"]);
  model.log_kernel = [call = Rcpp::Function(description["log_kernel"]), parameters](
                         const double* theta, const Doubles& points, std::size_t count, bool probe,
                         double* out) {
    Rcpp::List columns(points.size() / count);
    for (R_xlen_t k = 0; k < columns.size(); ++k) {
      const double* first = points.data() + k * count;
      columns[k] = Rcpp::NumericVector(first, first + count);
    }
    const Rcpp::NumericVector values =
        call(Rcpp::NumericVector(theta, theta + parameters), columns, probe);
    std::copy_n(values.begin(), count, out);
  };
  if (SEXP cdf = field(description, "cdf"); cdf != R_NilValue) {
    model.cdf = [call = Rcpp::Function(cdf), parameters](const double* theta, const double* x,
                                                         std::size_t count, double* out) {
      const Rcpp::NumericVector values =
          call(Rcpp::NumericVector(theta, theta + parameters), Rcpp::NumericVector(x, x + count));
      std::copy_n(values.begin(), count, out);
    };
  }
  model.has_no_integral = [call = Rcpp::Function(description["has_no_integral"]),
                           parameters](const double* theta) {
    call(Rcpp::NumericVector(theta, theta + parameters));
  };
  return model;
}

}  // namespace

std::shared_ptr<sanov::Normaliser> normaliser(const Rcpp::List& description) {
  const sanov::UserModel model = user_model(description);
  return std::make_shared<sanov::Normaliser>(model, model.tolerance());
}

sanov::FamilyPointer user_family(const Rcpp::List& description) {
  if (!description.containsElementNamed("marginal"))
    return sanov::user_family(normaliser(description));
  const sanov::UserModel model = user_model(description);
  return sanov::marginal_family(model, Rcpp::as<int>(description["marginal"]) - 1,
                                kDisplaySlack * model.tolerance());
}

}  // namespace glue

// The normalised log density at `points`, which hold one variable after another, with a column for
// each row of `thetas`. The attribute "log_total" has what it was divided by.
// [[Rcpp::export(rng = false)]]
SEXP core_user_density(SEXP description, const std::vector<double>& points, SEXP thetas) {
  const sanov::UserModel model = glue::user_model(description);
  sanov::Normaliser normaliser(model, model.tolerance());
  const Rcpp::NumericMatrix values(thetas);
  const auto count = static_cast<int>(points.size() / model.variables.size());
  Rcpp::NumericMatrix table(count, values.nrow());
  Rcpp::NumericVector totals(values.nrow());
  for (int row = 0; row < values.nrow(); ++row) {
    const std::vector<double> theta(values.row(row).begin(), values.row(row).end());
    totals[row] = normaliser.log_total(theta.data());
    normaliser.log_density(theta.data(), points, table.begin() + R_xlen_t{count} * row);
  }
  table.attr("log_total") = totals;
  return table;
}

// NULL if the integral has not converged.
// [[Rcpp::export(rng = false)]]
SEXP core_nodes(SEXP description, const std::vector<double>& theta, double tolerance) {
  const bool is_users = Rcpp::as<std::string>(Rcpp::List(description)["kind"]) == "density";
  sanov::Normaliser normaliser(is_users ? glue::user_model(description)
                                        : glue::known_by_density(glue::family(description), theta),
                               tolerance);
  if (std::isnan(normaliser.log_total(theta.data()))) return R_NilValue;
  const sanov::WeightedPoints nodes =
      sanov::nodes_of(normaliser.integral(theta.data()), normaliser.order());
  return Rcpp::List::create(Rcpp::Named("points") = nodes.points,
                            Rcpp::Named("weight") = nodes.weights,
                            Rcpp::Named("mass") = nodes.masses);
}

// A point for each row of `uniforms`, one variable after another, with the attribute "log_total".
// There are none unless that is finite.
// [[Rcpp::export(rng = false)]]
SEXP core_draw_points(SEXP description, const std::vector<double>& theta,
                      const std::vector<double>& uniforms) {
  const sanov::UserModel model = glue::user_model(description);
  sanov::Normaliser normaliser(model, glue::kDisplaySlack * model.tolerance());
  const double total = normaliser.log_total(theta.data());
  Rcpp::NumericVector points;
  if (std::isfinite(total)) points = sanov::draw_points(normaliser, theta.data(), uniforms);
  points.attr("log_total") = total;
  return points;
}

// Of the mixture of the family's members at the rows of `thetas`.
// [[Rcpp::export(rng = false)]]
std::vector<double> core_mixture_quantiles(SEXP description, SEXP thetas,
                                           const std::vector<double>& weights,
                                           const std::vector<double>& probabilities) {
  const Rcpp::NumericMatrix values(thetas);
  std::vector<sanov::Member> members(weights.size());
  for (int row = 0; row < values.nrow(); ++row) {
    members.at(row) = {{values.row(row).begin(), values.row(row).end()}, weights[row]};
  }
  return sanov::mixture_quantiles(*glue::family(description), members, probabilities,
                                  Rcpp::checkUserInterrupt);
}
