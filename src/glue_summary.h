// A published summary, from R's summary_figures().
#ifndef SANOV_GLUE_SUMMARY_H
#define SANOV_GLUE_SUMMARY_H

#include <Rcpp/Light>

#include "core/likelihood/summary.h"

namespace glue {

sanov::Summary summary(const Rcpp::List& figures);

}  // namespace glue

#endif
