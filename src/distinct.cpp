#include "core/kernel/distinct.h"

#include <array>
#include <cstring>

#include "glue.h"

namespace {

constexpr R_xlen_t kBlock = 1024;
using Keys = std::array<std::uint64_t, kBlock>;

// Reading by regions leaves a compact sequence such as 1:1e9 unexpanded. R keeps one copy of each
// string, so its address stands for it.
void read_keys(SEXP x, R_xlen_t start, R_xlen_t size, Keys& keys) {
  if (TYPEOF(x) == REALSXP) {
    std::array<double, kBlock> values;
    REAL_GET_REGION(x, start, size, values.data());
    std::memcpy(keys.data(), values.data(), size * sizeof(double));
  } else if (TYPEOF(x) == STRSXP) {
    std::transform(STRING_PTR_RO(x) + start, STRING_PTR_RO(x) + start + size, keys.begin(),
                   [](SEXP text) { return reinterpret_cast<std::uintptr_t>(text); });
  } else {
    std::array<int, kBlock> values;
    (TYPEOF(x) == INTSXP ? INTEGER_GET_REGION : LOGICAL_GET_REGION)(x, start, size, values.data());
    std::copy_n(values.begin(), size, keys.begin());
  }
}

}  // namespace

// Where each distinct window of `width` values first ends, and how often it occurs, after the
// first `skip` values. NULL if there are more than `limit`.
// [[Rcpp::export(rng = false)]]
SEXP core_distinct(SEXP x, int width, int skip, int limit) {
  sanov::WindowCounter counter(width, limit);
  Keys keys;
  for (R_xlen_t start = skip; start < Rf_xlength(x); start += kBlock) {
    const R_xlen_t size = std::min(kBlock, Rf_xlength(x) - start);
    read_keys(x, start, size, keys);
    if (!counter.add(keys.data(), size)) return R_NilValue;
  }
  const auto& entries = counter.entries();
  Rcpp::NumericVector first(entries.size());
  Rcpp::NumericVector count(entries.size());
  for (R_xlen_t i = 0; i < first.size(); ++i) {
    first[i] = static_cast<double>(entries[i].first + skip + 1);
    count[i] = static_cast<double>(entries[i].count);
  }
  return Rcpp::List::create(Rcpp::Named("first") = first, Rcpp::Named("count") = count);
}
