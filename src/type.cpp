#include "core/type.h"

#include "glue.h"

// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_match(const Rcpp::NumericVector& x, const Rcpp::NumericVector& points) {
  const sanov::PointFinder finder(glue::vector_view(points));
  Rcpp::IntegerVector positions = Rcpp::no_init(x.size());
  std::transform(x.begin(), x.end(), positions.begin(), [&](double value) {
    const sanov::Index position = finder.find(value);
    return position < 0 ? NA_INTEGER : static_cast<int>(position + 1);
  });
  return positions;
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_tabulate(const Rcpp::IntegerVector& index, int size,
                                  const Rcpp::Nullable<Rcpp::NumericVector>& weights) {
  const bool weighted = weights.isNotNull();
  const Rcpp::NumericVector weight =
      weighted ? Rcpp::NumericVector(weights.get()) : Rcpp::NumericVector();
  Rcpp::NumericVector counts(size);
  const R_xlen_t length = index.size();
  for (R_xlen_t i = 0; i < length; ++i) {
    if (index[i] >= 1 && index[i] <= size) counts[index[i] - 1] += weighted ? weight[i] : 1;
  }
  return counts;
}

// [[Rcpp::export(rng = false)]]
double core_relative_entropy(const Rcpp::NumericVector& r, const Rcpp::NumericVector& log_s,
                             const Rcpp::IntegerVector& row) {
  return sanov::relative_entropy(glue::vector_view(r), glue::vector_view(log_s),
                                 glue::indices(row));
}
