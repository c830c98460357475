#include "core/kernel/parallel.h"
#include "glue.h"

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_log_table(const Rcpp::List& source) {
  const sanov::Source model = glue::source(source);
  const sanov::Index cells = model.network().cells();
  Rcpp::NumericMatrix table =
      Rcpp::no_init(static_cast<int>(cells), static_cast<int>(model.values()));
  for (sanov::Index value = 0; value < model.values(); ++value) {
    model.fill(value, table.begin() + value * cells);
  }
  return table;
}

// The sum over cells of counts times log probabilities, for each value. Counts must be positive.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_log_likelihood(const Rcpp::List& source,
                                        const Rcpp::NumericVector& counts) {
  const sanov::Source model = glue::source(source);
  const sanov::VectorView weights = glue::vector_view(counts);
  sanov::Monitor monitor(glue::poll(R_NilValue));
  sanov::Vector log_p(model.network().cells());
  sanov::Vector sums(model.values());
  for (sanov::Index value = 0; value < model.values(); ++value) {
    monitor.checkpoint();
    model.fill(value, log_p.data());
    sums[value] = weights.dot(log_p);
  }
  return glue::numeric(sums);
}
