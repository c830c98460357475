#include <string>
#include <vector>

#include "glue.h"

namespace glue {
namespace {

sanov::Network chain(const Rcpp::List& graph) {
  return sanov::Network::chain(Rcpp::as<int>(graph["states"]), indices(graph["from"]),
                               indices(graph["to"]));
}

sanov::Source unweighted_source(const Rcpp::List& description) {
  SEXP graph = field(description, "graph");
  if (description.containsElementNamed("table")) {
    const sanov::MatrixView table = matrix_view(description["table"]);
    return sanov::Source::table(
        table, indices(description["columns"]), Rcpp::as<bool>(description["normalised"]),
        graph == R_NilValue ? sanov::Network::independent(table.rows()) : chain(graph));
  }
  const sanov::Vector points = vector_or_empty(description["x"]);
  const sanov::Matrix parameters = matrix_view(description["theta"]).transpose();
  const auto family = Rcpp::as<std::string>(description["family"]);
  if (graph == R_NilValue) {
    return sanov::Source::family(sanov::family_on(family, points), points.size(), parameters);
  }
  const sanov::Network network = chain(graph);
  const sanov::Vector next = vector_or_empty(field(description, "next_values"));
  std::vector<sanov::LogKernel> noise;
  for (sanov::Index row = 0; row < network.rows() && next.size() > 0; ++row) {
    noise.push_back(
        sanov::family_on(family, next.segment(network.row_start[row], network.row_size(row))));
  }
  if (noise.empty()) noise.push_back(sanov::family_on(family, points));
  return sanov::Source::autoregression(noise, points, parameters, network);
}

}  // namespace

sanov::Source source(const Rcpp::List& description) {
  sanov::Source result = unweighted_source(description);
  SEXP constants = field(description, "log_constant");
  SEXP exact = field(description, "exact");
  result.set_measure({vector_or_empty(field(description, "log_weight")),
                      constants == R_NilValue ? sanov::Matrix() : matrix_view(constants),
                      exact != R_NilValue && Rcpp::as<bool>(exact),
                      vector_or_empty(field(description, "log_reached"))});
  return result;
}

}  // namespace glue
