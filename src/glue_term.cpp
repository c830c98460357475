#include "glue_term.h"

#include <map>
#include <string>
#include <utility>

#include "core/likelihood/finite.h"

namespace glue {
namespace {

sanov::Network network(const Rcpp::List& description) {
  SEXP given = field(description, "graph");
  if (given == R_NilValue) return sanov::Network::independent(Rcpp::as<int>(description["size"]));
  const Rcpp::List graph(given);
  return sanov::Network::chain(Rcpp::as<int>(graph["states"]), indices(graph["from"]),
                               indices(graph["to"]));
}

sanov::TermPointer finite_term(const Rcpp::List& description, const Context& context) {
  const sanov::CellModelPointer& cells = context.cells;
  sanov::TermTraits traits;
  traits.n = Rcpp::as<double>(description["n"]);
  traits.cost = 0;
  if (SEXP share = field(description, "share"); share != R_NilValue) {
    return sanov::share_term(cells, indices(description["group"]), vector_view(share),
                             allowed(description, cells->network().cells()),
                             Rcpp::as<bool>(description["is_ordered"]), std::move(traits));
  }
  return sanov::projected_term(cells, problem(description, cells->network()), context.settings,
                               vector_view(context.model["typical"]).data(), std::move(traits),
                               context.monitor);
}

}  // namespace

Context::Context(const Rcpp::List& description, const Rcpp::List& options, SEXP tick)
    : model(description),
      settings{Rcpp::as<double>(options["tolerance"]), Rcpp::as<bool>(options["saddlepoint"]),
               Rcpp::as<bool>(options["routes"])},
      threads(Rcpp::as<int>(options["threads"])),
      monitor(poll(tick)) {
  if (SEXP given = field(model, "cells"); given != R_NilValue) cells = cell_model(given);
}

sanov::TermPointer term(const Rcpp::List& description, const Context& context) {
  using Builder = sanov::TermPointer (*)(const Rcpp::List&, const Context&);
  static const std::map<std::string, Builder> builders = {
      {"finite", finite_term},
  };
  return builders.at(Rcpp::as<std::string>(description["kind"]))(description, context);
}

sanov::Terms terms(const Rcpp::List& descriptions, const Context& context) {
  sanov::Terms result;
  for (const Rcpp::List description : descriptions) {
    if (Rcpp::as<double>(description["n"]) > 0) result.push_back(term(description, context));
    context.monitor.checkpoint();
  }
  return result;
}

sanov::CellModelPointer cell_model(const Rcpp::List& description) {
  if (SEXP table = field(description, "table"); table != R_NilValue) {
    return sanov::table_model(matrix_view(table), network(description));
  }
  if (SEXP given = field(description, "log_weights"); given != R_NilValue) {
    const auto log_weights = [call = Rcpp::Function(given)](const sanov::Matrix& values) {
      Rcpp::NumericMatrix rows(static_cast<int>(values.cols()), static_cast<int>(values.rows()));
      Eigen::Map<sanov::Matrix>(rows.begin(), values.cols(), values.rows()) = values.transpose();
      const Rcpp::NumericMatrix table = call(rows);
      return sanov::Matrix(matrix_view(table));
    };
    return sanov::callback_model(log_weights, Rcpp::as<int>(description["parameters"]),
                                 network(description));
  }
  const sanov::Vector points = vector_or_empty(description["x"]);
  const sanov::LogDensity density =
      [kernel = sanov::family_on(Rcpp::as<std::string>(description["family"]), points),
       size = points.size()](const double* theta, double* out) {
        kernel(theta, {out, size});
      };
  if (field(description, "graph") == R_NilValue) return sanov::point_model(density, points.size());
  return sanov::autoregression_model(density, {points.data(), points.data() + points.size()},
                                     network(description));
}

sanov::Matrix thetas(SEXP rows) { return matrix_view(rows).transpose(); }

}  // namespace glue
