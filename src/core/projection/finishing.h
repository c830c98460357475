// How a chain's ends enter the saddlepoint term in the limit of long sequences. The solver holds
// each row's sum with a stiff spring; for the covariance, the rows at the ends get springs as soft
// as their true variance.
#ifndef SANOV_CORE_FINISHING_H
#define SANOV_CORE_FINISHING_H

#include "face.h"

namespace sanov {

// A spring this much stiffer than the rest of the problem keeps the system positive definite, and
// biases the covariance by its reciprocal.
constexpr double kStiffness = 1e7;

// Lets the chain run for any length, coming back to its finish a geometric number of times. The
// chance of finishing at step n is then the expected visits times the density of that length: the
// stationary share if the chain mixes, and one if it is absorbed. Returns the log of the visits.
// Several sequences give their average, since the sum would be right only if all were long.
double loosen_finishes(const Face& face, const Ends& ends, double n, const Vector& row_mass,
                       const Vector& excess, Vector& springs);

// Whether unknown ends have nothing left to gain, so that many flows share the minimum. Newton's
// method would give whichever is near its start, and the barrier method gives their centre.
bool has_loose_ends(const Face& face, const Vector& excess);

// The minimum puts unknown ends wherever they help, often at a tie. For the covariance they fall
// where the chain spends its time.
void loosen_unknown_ends(const Face& face, double sequences, double n, const Vector& row_mass,
                         const Vector& excess, Vector& springs);

}  // namespace sanov

#endif
