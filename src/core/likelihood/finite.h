// The terms of a model with finitely many cells, which need no quadrature.
#ifndef SANOV_CORE_FINITE_H
#define SANOV_CORE_FINITE_H

#include "../projection/projector.h"
#include "cell_model.h"
#include "term.h"

namespace sanov {

// The share of every group of cells is known, so D has a closed form. The arguments are those of
// Shares. The likelihood is the probability of the counts or, if the sample `is_ordered`, of one
// sequence that has them. `traits` brings the size, the modes and the starts.
TermPointer share_term(CellModelPointer model, const Indices& group, const VectorView& share,
                       const Mask& allowed, bool is_ordered, TermTraits traits);

// Anything else takes a projection for each value. The zeros that the model has at `typical` are
// expected at most values.
TermPointer projected_term(CellModelPointer model, Problem problem, const Settings& settings,
                           const double* typical, TermTraits traits, Monitor& monitor);

// The modes and the starts for known shares of cells that lie along a line, each from `lower` to
// `upper`: intervals, or points if those are the same.
TermTraits share_traits(const Family& family, const std::vector<double>& lower,
                        const std::vector<double>& upper, const Indices& group,
                        const VectorView& share);

}  // namespace sanov

#endif
