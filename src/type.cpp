#include "core/statistic/type.h"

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
  const Rcpp::NumericVector given =
      weights.isNull() ? Rcpp::NumericVector() : Rcpp::NumericVector(weights.get());
  if (weights.isNotNull() && given.size() < index.size()) Rcpp::stop("Each index needs a weight.");
  Rcpp::NumericVector counts(size);
  // Rcpp's own subscripts check their bounds, which takes longer than the counting.
  const double* weight = weights.isNull() ? nullptr : given.begin();
  double* const totals = counts.begin();
  for (const int cell : index) {
    const double count = weight == nullptr ? 1 : *weight++;
    if (cell >= 1 && cell <= size) totals[cell - 1] += count;
  }
  return counts;
}

// [[Rcpp::export(rng = false)]]
double core_relative_entropy(const Rcpp::NumericVector& r, const Rcpp::NumericVector& log_s,
                             const Rcpp::IntegerVector& row) {
  return sanov::relative_entropy(glue::vector_view(r), glue::vector_view(log_s),
                                 glue::indices(row));
}
