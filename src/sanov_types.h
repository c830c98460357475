// Rcpp includes a file of this name in RcppExports.cpp.
#include "units/small_code.h"
