// A user's density is divided by a total that is found by quadrature, whose error counts n times.
#ifndef SANOV_CORE_TOTAL_ERROR_H
#define SANOV_CORE_TOTAL_ERROR_H

#include <functional>

#include "term.h"

namespace sanov {

// `term`, with that added to the error of its outcomes. `error` gives it relative to the total.
TermPointer with_total_error(TermPointer term, std::function<double(const double* theta)> error);

}  // namespace sanov

#endif
