#include "core/family/registry.h"
#include "core/statistic/family_sums.h"
#include "core/statistic/power_sums.h"
#include "glue.h"

namespace {

constexpr R_xlen_t kSumBlock = 1024;

// Drops NA. Returns false if another value is not strictly between the limits.
bool keep_present(Eigen::ArrayXd& block, double lower, double upper) {
  // The sum shows a NaN, which the extremes may pass over.
  if (std::isnan(block.sum())) {
    double* const values = block.data();
    block.conservativeResize(std::remove_if(values, values + block.size(), R_IsNA) - values);
    if (block.hasNaN()) return false;
  }
  return block.size() == 0 || (block.minCoeff() > lower && block.maxCoeff() < upper);
}

// Calls `add(block, start)` for blocks of `x` without their NA, for as long as keep_present()
// allows.
template <class Add>
bool read_blocks(SEXP x, double lower, double upper, const Add& add) {
  Eigen::ArrayXd block;
  for (R_xlen_t start = 0; start < Rf_xlength(x); start += kSumBlock) {
    block.resize(std::min(kSumBlock, Rf_xlength(x) - start));
    REAL_GET_REGION(x, start, block.size(), block.data());
    if (!keep_present(block, lower, upper)) return false;
    add(block, start);
  }
  return true;
}

SEXP count_and_means(double count, const sanov::Vector& means) {
  sanov::Vector result(means.size() + 1);
  result << count, means;
  return result.allFinite() ? static_cast<SEXP>(glue::numeric(result)) : R_NilValue;
}

}  // namespace

// The number of values in `x` that are not NA, and then their means under a linear form (see
// R/statistic-linear_form.R). NULL if a value is off the form's open interval or a mean is not
// finite.
// [[Rcpp::export(rng = false)]]
SEXP core_family_means(SEXP x, const std::string& family, SEXP theta, SEXP coefficients,
                       double lower, double upper) {
  sanov::FamilySums sums(sanov::built_in_family(family), glue::matrix_view(theta).transpose());
  const auto add = [&](const Eigen::ArrayXd& block, R_xlen_t) { sums.add(block); };
  if (!read_blocks(x, lower, upper, add)) return R_NilValue;
  return count_and_means(static_cast<double>(sums.count()),
                         sums.means(glue::matrix_view(coefficients)));
}

// Likewise for the powers of `x - centre` up to `degree`. With `weights`, `x` must have no NA.
// [[Rcpp::export(rng = false)]]
SEXP core_power_means(SEXP x, SEXP weights, double centre, int degree, double lower, double upper) {
  sanov::PowerSums sums(degree);
  const auto add = [&](const Eigen::ArrayXd& block, R_xlen_t start) {
    if (weights == R_NilValue) return sums.add(block - centre, Eigen::ArrayXd::Ones(block.size()));
    sums.add(block - centre, glue::vector_view(weights).segment(start, block.size()));
  };
  if (!read_blocks(x, lower, upper, add)) return R_NilValue;
  return count_and_means(sums.weight(), sums.means());
}
