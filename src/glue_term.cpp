#include "glue_term.h"

#include <map>
#include <string>
#include <utility>

#include "core/likelihood/censored.h"
#include "core/likelihood/finite.h"
#include "core/likelihood/order_scores.h"
#include "core/likelihood/raw.h"
#include "core/likelihood/total_error.h"
#include "core/quadrature/region_nodes.h"
#include "core/quadrature/user_family.h"
#include "glue_density.h"
#include "glue_family.h"
#include "glue_summary.h"
#include "glue_sums.h"

namespace glue {
namespace {

using Doubles = std::vector<double>;

sanov::Network network(const Rcpp::List& description, sanov::Index cells) {
  SEXP given = field(description, "graph");
  if (given == R_NilValue) return sanov::Network::independent(cells);
  return graph_network(given);
}

// Its cells are the support's own, or the intervals between its `edges`.
sanov::TermPointer finite_term(const Rcpp::List& description, const Context& context) {
  sanov::CellModelPointer cells = context.cells;
  Doubles lower;
  Doubles upper;
  if (SEXP given = field(description, "edges"); given != R_NilValue) {
    const auto edges = Rcpp::as<Doubles>(given);
    cells = sanov::interval_model(context.family, edges);
    lower.assign(edges.begin(), edges.end() - 1);
    upper.assign(edges.begin() + 1, edges.end());
  } else if (context.family) {
    lower = upper = Rcpp::as<Doubles>(Rcpp::List(context.model["family"])["points"]);
  }
  SEXP share = field(description, "share");
  const sanov::Indices group =
      share == R_NilValue ? sanov::Indices() : indices(description["group"]);
  sanov::TermTraits traits;
  if (share != R_NilValue && context.family) {
    traits = sanov::share_traits(*context.family, lower, upper, group, vector_view(share));
  }
  traits.n = Rcpp::as<double>(description["n"]);
  if (share != R_NilValue) {
    return sanov::share_term(cells, group, vector_view(share),
                             allowed(description, cells->network().cells()),
                             Rcpp::as<bool>(description["is_ordered"]), std::move(traits));
  }
  return sanov::projected_term(cells, problem(description, cells->network()), context.settings,
                               vector_view(context.model["typical"]).data(), std::move(traits),
                               context.monitor);
}

sanov::TermPointer raw_term(const Rcpp::List& description, const Context& context) {
  return sanov::raw_term(context.family, Rcpp::as<Doubles>(description["points"]),
                         Rcpp::as<Doubles>(description["counts"]));
}

sanov::TermPointer censored_term(const Rcpp::List& description, const Context& context) {
  const auto column = [&](const char* name) { return Rcpp::as<Doubles>(description[name]); };
  return sanov::censored_term(context.family,
                              {column("left"), column("right"), column("counts"), column("entry")});
}

sanov::TermPointer region_raw_term(const Rcpp::List& description, const Context& context) {
  const auto density =
      [normaliser = context.density, codes = Rcpp::as<Doubles>(description["codes"])](
          const double* theta, double* out) { normaliser->log_density(theta, codes, out); };
  return sanov::raw_term(density, Rcpp::as<Doubles>(description["counts"]));
}

sanov::TermPointer region_means_term(const Rcpp::List& description, const Context& context) {
  const sanov::Sums known = sums(description);
  const double* typical = vector_view(context.model["typical"]).data();
  return checked(sanov::region_means_term(sanov::region_nodes(context.density, known, typical),
                                          known, context.settings, context.monitor),
                 description);
}

sanov::TermPointer score_term(const Rcpp::List& description, const Context& context) {
  return std::make_shared<sanov::ScoreTerm>(context.family, summary(description));
}

}  // namespace

Context::Context(const Rcpp::List& description, const Rcpp::List& options, SEXP tick)
    : model(description),
      settings{Rcpp::as<double>(options["tolerance"]), Rcpp::as<bool>(options["saddlepoint"]),
               Rf_asLogical(field(options, "diagnoses")) == TRUE},
      threads(Rcpp::as<int>(options["threads"])),
      monitor(poll(tick)) {
  if (SEXP given = field(model, "family"); given != R_NilValue) family = glue::family(given);
  if (SEXP given = field(model, "density"); given != R_NilValue) {
    density = normaliser(given);
    if (density->order().size() == 1) family = sanov::user_family(density);
  }
  if (SEXP given = field(model, "cells"); given != R_NilValue) cells = cell_model(given);
}

sanov::TermPointer term(const Rcpp::List& description, const Context& context) {
  using Builder = sanov::TermPointer (*)(const Rcpp::List&, const Context&);
  static const std::map<std::string, Builder> builders = {
      {"censored", censored_term},
      {"chain", chain_term},
      {"path", path_term},
      {"finite", finite_term},
      {"order", order_term},
      {"means", means_term},
      {"raw", raw_term},
      {"scores", score_term},
      {"region_raw", region_raw_term},
      {"region_means", region_means_term},
      {"summary", summary_term},
  };
  sanov::TermPointer built =
      builders.at(Rcpp::as<std::string>(description["kind"]))(description, context);
  if (!context.density || context.density->model().cdf) return built;
  return sanov::with_total_error(built, [density = context.density](const double* theta) {
    return density->integral(theta).error;
  });
}

sanov::Terms terms(const Rcpp::List& descriptions, const Context& context) {
  sanov::Terms result;
  for (const Rcpp::List description : descriptions) {
    if (Rcpp::as<double>(description["n"]) > 0) result.push_back(term(description, context));
    context.monitor.checkpoint();
  }
  return result;
}

sanov::Network graph_network(const Rcpp::List& graph) {
  return sanov::Network::chain(Rcpp::as<int>(graph["states"]), indices(graph["from"]),
                               indices(graph["to"]));
}

sanov::CellModelPointer cell_model(const Rcpp::List& description) {
  if (SEXP table = field(description, "table"); table != R_NilValue) {
    return sanov::table_model(matrix_view(table), Rcpp::as<bool>(description["normalised"]),
                              network(description, Rf_nrows(table)));
  }
  if (SEXP given = field(description, "log_weights"); given != R_NilValue) {
    const auto log_weights = [call = Rcpp::Function(given)](const sanov::Matrix& values) {
      const Rcpp::NumericMatrix table = call(matrix(values.transpose()));
      return sanov::Matrix(matrix_view(table));
    };
    return sanov::callback_model(log_weights, Rcpp::as<int>(description["parameters"]),
                                 network(description, Rcpp::as<int>(description["size"])));
  }
  const auto points = Rcpp::as<Doubles>(description["points"]);
  const sanov::FamilyPointer source = family(description["family"]);
  const sanov::LogDensity density = [source, at_points = source->density_at(points)](
                                        const double* theta, double* out) {
    at_points(theta, out);
  };
  if (field(description, "graph") == R_NilValue) {
    return sanov::point_model(density, sanov::length(points));
  }
  return sanov::autoregression_model(density, points, network(description, 0));
}

sanov::Matrix thetas(SEXP rows) { return matrix_view(rows).transpose(); }

}  // namespace glue
