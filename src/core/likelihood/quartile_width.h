// A summary that gives the IQR as one width. Its likelihood is that of both quartiles, summed over
// where the lower one may have been.
#ifndef SANOV_CORE_QUARTILE_WIDTH_H
#define SANOV_CORE_QUARTILE_WIDTH_H

#include <functional>

#include "summary.h"
#include "term.h"

namespace sanov {

using SummaryTermMaker = std::function<TermPointer(const Summary&)>;

// For a continuous family. `summary` has the other figures, and `make` gives the term of one that
// has quartiles too. Without `has_log_term`, the likelihood is exp(-n D).
TermPointer quartile_width_term(const Family& family, const Summary& summary, const Interval& width,
                                SummaryTermMaker make, bool has_log_term);

}  // namespace sanov

#endif
