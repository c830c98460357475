#include "glue.h"

#include <cstring>
#include <stdexcept>
#include <utility>

namespace glue {
namespace {

double number(const Rcpp::List& list, const char* name, double otherwise) {
  SEXP value = field(list, name);
  return value == R_NilValue ? otherwise : Rcpp::as<double>(value);
}

// From a matrix with a row for each path, whose states are counted from 1.
std::vector<sanov::Path> paths(SEXP rows) {
  std::vector<sanov::Path> result;
  if (rows == R_NilValue) return result;
  const sanov::MatrixView table = matrix_view(rows);
  for (sanov::Index i = 0; i < table.rows(); ++i) {
    const auto whole = [&](sanov::Index j) { return static_cast<sanov::Index>(table(i, j)); };
    result.push_back({whole(0) - 1, whole(1) - 1, whole(2), table(i, 3)});
  }
  return result;
}

}  // namespace

SEXP field(const Rcpp::List& list, const char* name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    if (std::strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

sanov::Vector vector_or_empty(SEXP x) {
  if (x == R_NilValue) return {};
  const Rcpp::NumericVector doubles(x);
  return vector_view(doubles);
}

sanov::VectorView vector_view(SEXP x) {
  if (TYPEOF(x) != REALSXP) throw std::invalid_argument("The core needs doubles.");
  return {REAL_RO(x), Rf_xlength(x)};
}

sanov::MatrixView matrix_view(SEXP x) { return {vector_view(x).data(), Rf_nrows(x), Rf_ncols(x)}; }

sanov::Indices indices(const Rcpp::IntegerVector& x) {
  sanov::Indices result;
  result.reserve(x.size());
  for (const int index : x) result.push_back(index == NA_INTEGER ? -1 : index - 1);
  return result;
}

Rcpp::NumericVector numeric(const sanov::Vector& x) { return {x.data(), x.data() + x.size()}; }

Rcpp::NumericMatrix matrix(const sanov::Matrix& x) {
  return {static_cast<int>(x.rows()), static_cast<int>(x.cols()), x.data()};
}

sanov::Mask allowed(const Rcpp::List& constraints, sanov::Index cells) {
  sanov::Mask mask(cells, 1);
  if (SEXP given = field(constraints, "allowed"); given != R_NilValue) {
    const Rcpp::LogicalVector flags(given);
    mask.assign(flags.begin(), flags.end());
  }
  return mask;
}

bool are_events(const Rcpp::List& constraints) {
  return Rf_asLogical(field(constraints, "are_events")) == TRUE;
}

std::optional<sanov::Interval> variance(const Rcpp::List& constraints) {
  const sanov::Vector bounds = vector_or_empty(field(constraints, "variance"));
  if (bounds.size() == 0) return {};
  return sanov::Interval{bounds[0], bounds[1]};
}

sanov::Problem problem(const Rcpp::List& constraints, const sanov::Network& network) {
  const Rcpp::List ends(field(constraints, "ends"));
  sanov::Problem result{
      network,
      matrix_view(constraints["h"]),
      vector_or_empty(constraints["lower"]),
      vector_or_empty(constraints["upper"]),
      number(constraints, "n", 1),
      {vector_or_empty(field(ends, "starts")), vector_or_empty(field(ends, "finishes")),
       vector_or_empty(field(ends, "net")), number(ends, "sequences", 0), number(ends, "forget", 1),
       paths(field(ends, "paths"))},
      allowed(constraints, network.cells())};
  if (!result.is_chain()) {
    result.events = sanov::events_of(result.lower, result.upper, are_events(constraints),
                                     variance(constraints));
    result.events.is_countable = true;
  }
  return result;
}

std::function<void(sanov::Index)> poll(SEXP tick) {
  return [tick](sanov::Index done) {
    Rcpp::checkUserInterrupt();
    if (tick == R_NilValue) return;
    const Rcpp::Function report(tick);
    report(static_cast<double>(done));
  };
}

}  // namespace glue
