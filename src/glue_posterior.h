// A posterior over continuous parameters as R's posterior_fields() reads it.
#ifndef SANOV_GLUE_POSTERIOR_H
#define SANOV_GLUE_POSTERIOR_H

#include <cstdint>

#include "core/posterior/posterior.h"
#include "core/sampling/chains.h"
#include "glue.h"

namespace glue {

Rcpp::List posterior(const sanov::Posterior& result);

// A list whose only element is `failure`.
Rcpp::List failure(const sanov::PosteriorFailure& failure);

// From R's generator, and so only on the main thread.
std::uint64_t random_seed();

Rcpp::List draws(const sanov::Draws& draws);

}  // namespace glue

#endif
