// What a sketch knows of a statistic's means, from the description that R's core_sums() makes.
#ifndef SANOV_GLUE_SUMS_H
#define SANOV_GLUE_SUMS_H

#include "core/likelihood/means.h"
#include "glue_term.h"

namespace glue {

// The description must outlive the result.
sanov::Sums sums(const Rcpp::List& description);

// If no sample has the sums, R may know which component is at fault, and then raises that error.
sanov::TermPointer checked(const sanov::MeansTerm& means, const Rcpp::List& description);

sanov::TermPointer means_term(const Rcpp::List& description, const Context& context);

}  // namespace glue

#endif
