// A user's density on an infinite support, from the description that R's core_density() makes.
#ifndef SANOV_GLUE_DENSITY_H
#define SANOV_GLUE_DENSITY_H

#include <Rcpp/Light>

#include "core/quadrature/user_model.h"

namespace glue {

std::shared_ptr<sanov::Normaliser> normaliser(const Rcpp::List& description);

// Of its one variable, or of the one that the description names as its `marginal`.
sanov::FamilyPointer user_family(const Rcpp::List& description);

}  // namespace glue

#endif
