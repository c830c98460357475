#include <cstring>

#include "glue.h"

namespace {

// Negative if element `i` comes before `j`, and zero if they are equal. Strings compare by their
// bytes in UTF-8, as they do in order(method = "radix").
double compare(SEXP column, R_xlen_t i, R_xlen_t j) {
  if (TYPEOF(column) == REALSXP) return REAL_ELT(column, i) - REAL_ELT(column, j);
  if (TYPEOF(column) == INTSXP) {
    return static_cast<double>(INTEGER_ELT(column, i)) - INTEGER_ELT(column, j);
  }
  if (TYPEOF(column) != STRSXP) return R_NaN;
  SEXP first = STRING_ELT(column, i);
  SEXP second = STRING_ELT(column, j);
  if (first == second) return 0;
  return std::strcmp(Rf_translateCharUTF8(first), Rf_translateCharUTF8(second));
}

}  // namespace

// Whether the rows of `columns` are in order. Equal neighbours are, unless it is to be `strict`.
// [[Rcpp::export(rng = false)]]
bool core_is_in_order(const Rcpp::List& columns, bool strict) {
  const std::vector<SEXP> keys(columns.begin(), columns.end());
  const R_xlen_t rows = Rf_xlength(keys.front());
  for (R_xlen_t row = 1; row < rows; ++row) {
    double sign = 0;
    for (auto key = keys.begin(); key != keys.end() && sign == 0; ++key) {
      sign = compare(*key, row - 1, row);
    }
    if (!(sign < 0 || (sign == 0 && !strict))) return false;
  }
  return true;
}
