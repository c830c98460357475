// Models of one variable, from the descriptions that R's core_family() makes.
#ifndef SANOV_GLUE_FAMILY_H
#define SANOV_GLUE_FAMILY_H

#include <Rcpp/Light>

#include "core/quadrature/quantities.h"

namespace glue {

// The description must outlive the family.
sanov::FamilyPointer family(SEXP description);

// From named_quantities().
std::vector<sanov::Quantity> quantities(const Rcpp::List& description);

}  // namespace glue

#endif
