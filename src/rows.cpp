#include <cstring>
#include <vector>

#include "glue.h"

namespace {

class Column {
 public:
  explicit Column(SEXP x)
      : doubles_(TYPEOF(x) == REALSXP ? REAL_RO(x) : nullptr),
        integers_(TYPEOF(x) == INTSXP ? INTEGER_RO(x) : nullptr),
        strings_(TYPEOF(x) == STRSXP ? STRING_PTR_RO(x) : nullptr) {}

  // Positive if `row` comes after the row before it, zero if they are equal, and NaN if unknown.
  // Strings compare by their bytes in UTF-8, as they do in order(method = "radix").
  double rise(R_xlen_t row) const {
    if (doubles_ != nullptr) return doubles_[row] - doubles_[row - 1];
    if (integers_ != nullptr) return static_cast<double>(integers_[row]) - integers_[row - 1];
    if (strings_ == nullptr) return R_NaN;
    if (strings_[row] == strings_[row - 1]) return 0;
    const int order =
        std::strcmp(Rf_translateCharUTF8(strings_[row]), Rf_translateCharUTF8(strings_[row - 1]));
    return order;
  }

 private:
  const double* doubles_;
  const int* integers_;
  const SEXP* strings_;
};

}  // namespace

// Whether the rows of `columns` are in order. Equal neighbours are, unless it is to be `strict`.
// [[Rcpp::export(rng = false)]]
bool core_is_in_order(const Rcpp::List& columns, bool strict) {
  std::vector<Column> keys;
  keys.reserve(columns.size());
  for (SEXP column : columns) keys.emplace_back(column);
  const R_xlen_t rows = Rf_xlength(columns[0]);
  for (R_xlen_t row = 1; row < rows; ++row) {
    double rise = 0;
    for (auto key = keys.begin(); key != keys.end() && rise == 0; ++key) rise = key->rise(row);
    const bool follows = strict ? rise > 0 : rise >= 0;
    if (!follows) return false;
  }
  return true;
}
