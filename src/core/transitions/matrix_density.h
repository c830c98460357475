// The posterior density of a free transition matrix, in coordinates that suit the no-U-turn
// sampler.
#ifndef SANOV_CORE_MATRIX_DENSITY_H
#define SANOV_CORE_MATRIX_DENSITY_H

#include <memory>
#include <vector>

#include "../kernel/random.h"
#include "../likelihood/cell_model.h"
#include "../likelihood/pool.h"
#include "../projection/projector.h"
#include "../sampling/chains.h"
#include "period.h"

namespace sanov {

// The parameters are the probabilities of the cells.
CellModelPointer free_matrix_model(Network network);

struct MatrixKnowledge {
  Network network;
  Vector concentration;  // Of the Dirichlet priors, with any transitions that were counted.
  Periods periods;

  // For each other sketch, its term under free_matrix_model(), and the problem that defines its D.
  Terms terms;
  std::vector<Problem> problems;
  Settings settings;
};

// Draws of the cells' probabilities. Throws a PosteriorFailure if no matrix explains the sketches,
// or if their likelihood cannot be verified.
Draws sample_matrix(const MatrixKnowledge& known, Random& random, const Resources& resources);

}  // namespace sanov

#endif
