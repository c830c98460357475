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
