#include "core/projection/ties.h"
#include "glue_term.h"

// The log probabilities of a finite model's cells, with a column for each row of `thetas`.
// [[Rcpp::export(rng = false)]]
SEXP core_cell_table(SEXP cells, SEXP thetas) {
  const sanov::CellModelPointer model = glue::cell_model(cells);
  const sanov::Matrix values = glue::thetas(thetas);
  const auto size = static_cast<int>(model->network().cells());
  Rcpp::NumericMatrix table = Rcpp::no_init(size, static_cast<int>(values.cols()));
  model->write_log_table(values, table.begin());
  return table;
}

// `source` describes a table of one column.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_project(const Rcpp::List& source, const Rcpp::List& constraints, double tolerance) {
  const sanov::CellModelPointer model = glue::cell_model(source);
  const double column = 1;
  const sanov::Problem problem = glue::problem(constraints, model->network());
  const sanov::Vector log_p = model->padded_log_p(&column);
  sanov::Monitor monitor(glue::poll(R_NilValue));
  const sanov::GeometryCache geometries(problem, {tolerance}, log_p, monitor);
  sanov::Projector projector(geometries);
  const sanov::Status status = projector.solve(log_p, true);
  const bool solved = sanov::is_solved(status);
  sanov::Vector mass = sanov::Vector::Constant(problem.h.rows(), NA_REAL);
  int is_unique = NA_LOGICAL;
  if (solved) {
    sanov::Vector on_face = projector.solver().mass();
    is_unique = static_cast<int>(
        !problem.is_chain() ||
        sanov::resolve_ties(projector.solver(), projector.log_p_on_face(), on_face, monitor));
    mass = projector.by_model_cell(on_face);
  }
  return Rcpp::List::create(
      Rcpp::Named("divergence") = solved ? projector.divergence() : R_PosInf,
      Rcpp::Named("distribution") = glue::numeric(mass),
      Rcpp::Named("multipliers") = solved ? glue::numeric(projector.multipliers())
                                          : Rcpp::NumericVector(problem.h.cols(), NA_REAL),
      Rcpp::Named("status") = static_cast<int>(status),
      Rcpp::Named("unique") = Rcpp::LogicalVector::create(is_unique));
}
