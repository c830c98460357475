// The term for a summary that needs a projection of its own kind: order figures beside a mean, an
// SD or other facts, or an SD with no mean.
#ifndef SANOV_CORE_SUMMARY_TERM_H
#define SANOV_CORE_SUMMARY_TERM_H

#include "means.h"
#include "summary.h"

namespace sanov {

// `facts` are the moments, if there is a mean, and all else that is known besides the figures. The
// other arguments are those of means_term().
MeansTerm summary_term(const FamilyPointer& family, const Summary& summary, const Sums& facts,
                       const double* reference, const Settings& settings, Monitor& monitor);

}  // namespace sanov

#endif
