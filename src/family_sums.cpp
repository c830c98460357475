#include "core/family_sums.h"

#include "glue.h"

namespace {

constexpr R_xlen_t kBlock = 1024;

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

}  // namespace

// The number of values in `x` that are not NA, and then their means under a linear form (see
// R/linear_form.R). NULL if a value is off the form's open interval or a mean is not finite.
// [[Rcpp::export(rng = false)]]
SEXP core_family_means(SEXP x, const std::string& family, SEXP theta, SEXP coefficients,
                       double lower, double upper) {
  sanov::FamilySums sums(family, glue::matrix_view(theta).transpose());
  Eigen::ArrayXd block;
  for (R_xlen_t start = 0; start < Rf_xlength(x); start += kBlock) {
    block.resize(std::min(kBlock, Rf_xlength(x) - start));
    REAL_GET_REGION(x, start, block.size(), block.data());
    if (!keep_present(block, lower, upper)) return R_NilValue;
    sums.add(block);
  }
  sanov::Vector result(Rf_ncols(coefficients) + 1);
  result << static_cast<double>(sums.count()), sums.means(glue::matrix_view(coefficients));
  return result.allFinite() ? static_cast<SEXP>(glue::numeric(result)) : R_NilValue;
}
