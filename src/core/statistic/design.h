// What a statistic loses, as a smooth function of its coefficients on a basis of functions.
#ifndef SANOV_CORE_DESIGN_H
#define SANOV_CORE_DESIGN_H

#include "../kernel/base.h"

namespace sanov {

// The basis under each of some parameter values. Matrices hold a block of columns for each value.
struct DesignProblem {
  MatrixView covariances;  // Of the basis.
  MatrixView scores;       // Its covariances with the standardised scores.
  MatrixView floors;       // The identity, less the covariance of those scores.
  MatrixView means;
  MatrixView distances;  // Squared, to each other value's means, in standard deviations; at most 1.
  VectorView weights;
};

struct DesignLoss {
  double value;
  Matrix gradient;
};

// Roughly the mean total variation from the exact posterior, in large samples.
DesignLoss design_loss(const DesignProblem& problem, const MatrixView& coefficients);

// A block of each for each value. The sum of their Kronecker products is Gauss and Newton's
// approximation to the Hessian, less what comes from confusing distant values.
struct DesignCurvature {
  Matrix rows;
  Matrix columns;
};

DesignCurvature design_curvature(const DesignProblem& problem, const MatrixView& coefficients);

}  // namespace sanov

#endif
