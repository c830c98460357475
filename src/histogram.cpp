// The facts of statistic_histogram().
#include "core/statistic/histogram.h"

#include <numeric>

#include "core/statistic/binned_sample.h"
#include "glue.h"

namespace {

Rcpp::List histogram_fact(const sanov::Histogram& histogram) {
  return Rcpp::List::create(Rcpp::Named("edges") = histogram.edges,
                            Rcpp::Named("counts") = histogram.counts,
                            Rcpp::Named("zeros") = histogram.zeros,
                            Rcpp::Named("resolution") = static_cast<double>(histogram.resolution),
                            Rcpp::Named("is_whole") = histogram.is_whole);
}

}  // namespace

// A fact for each of the `groups`, which `group` numbers from 1. It and `weights` may be NULL.
// [[Rcpp::export(rng = false)]]
SEXP core_histograms(SEXP x, SEXP weights, SEXP group, int groups, int size) {
  const sanov::VectorView given = glue::vector_view(x);
  const double* values = given.data();
  const double* copies = weights == R_NilValue ? nullptr : glue::vector_view(weights).data();
  std::vector<sanov::Index> ends(groups + 1);
  sanov::Matrix sorted;
  if (group == R_NilValue) {
    ends[0] = given.size();
  } else {
    const int* ids = INTEGER_RO(group);
    for (sanov::Index i = 0; i < given.size(); ++i) ++ends[ids[i]];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    sorted.resize(given.size(), copies == nullptr ? 1 : 2);
    for (sanov::Index i = 0; i < given.size(); ++i) {
      const sanov::Index place = ends[ids[i] - 1]++;
      sorted(place, 0) = values[i];
      if (copies != nullptr) sorted(place, 1) = copies[i];
    }
    values = sorted.data();
    if (copies != nullptr) copies = sorted.col(1).data();
  }
  Rcpp::List facts(groups);
  sanov::HistogramCounter counter(size);
  sanov::Index row = 0;
  for (int each = 0; each < groups; ++each) {
    for (; row < ends[each]; ++row) counter.add(values[row], copies == nullptr ? 1 : copies[row]);
    facts[each] = histogram_fact(counter.take());
  }
  return facts;
}

// The counts of each of the `facts` are multiplied by its weight.
// [[Rcpp::export(rng = false)]]
SEXP core_pool_histograms(const Rcpp::List& facts, const std::vector<double>& weights, int size) {
  sanov::HistogramCounter counter(size);
  for (R_xlen_t i = 0; i < facts.size(); ++i) {
    const Rcpp::List fact = facts[i];
    counter.add({Rcpp::as<std::vector<double>>(fact["edges"]),
                 Rcpp::as<std::vector<double>>(fact["counts"]), Rcpp::as<double>(fact["zeros"]),
                 Rcpp::as<int>(fact["resolution"]), Rcpp::as<bool>(fact["is_whole"])},
                weights[i]);
  }
  return histogram_fact(counter.take());
}

// [[Rcpp::export(rng = false)]]
SEXP core_upper_edges(const Rcpp::NumericVector& edges, int resolution) {
  Rcpp::NumericVector result = Rcpp::clone(edges);
  for (double& each : result) each = sanov::upper_edge(each, resolution);
  return result;
}

// Each of the `samples` has bins `from`, `to` and `count`, and as many columns of `ranks` as any
// other. A column's ranks are of an estimate, a lower bound and an upper bound, among `n` values.
// [[Rcpp::export(rng = false)]]
SEXP core_order_bounds(const Rcpp::List& samples, const std::vector<double>& n, SEXP ranks) {
  const sanov::MatrixView wanted = glue::matrix_view(ranks);
  sanov::Matrix result = sanov::Matrix::Constant(3, wanted.cols(), NA_REAL);
  for (R_xlen_t i = 0; i < samples.size(); ++i) {
    const Rcpp::List sample = samples[i];
    const sanov::Index each = wanted.cols() / samples.size();
    if (sample.size() == 0) continue;
    const sanov::BinnedSample binned(glue::vector_view(sample["from"]),
                                     glue::vector_view(sample["to"]),
                                     glue::vector_view(sample["count"]), n[i * each]);
    for (sanov::Index j = i * each; j < (i + 1) * each; ++j) {
      result.col(j) << binned.estimate(wanted(0, j)), binned.least(wanted(1, j)),
          binned.greatest(wanted(2, j));
      if (!std::isfinite(result(0, j))) result(0, j) = NA_REAL;
    }
  }
  return glue::matrix(result);
}
