#include "ridges.h"

#include "summits.h"

namespace sanov::integration {
namespace {

// A ridge goes on as long as the density has fallen by less than this.
constexpr double kRidgeFall = 8;

constexpr double kStride = 3;
constexpr Index kMostSteps = 150;

// The new modes, nearly as high as the `known`, that are reached from `strides` standard deviations
// along the widest axis of each of `modes`. From an isolated mode, such a climb comes back.
std::vector<Mode> ridge_steps(Surface& surface, const std::vector<Mode>& modes,
                              const std::vector<Mode>& known, const Reals& strides) {
  const Index dimension = surface.dimension();
  std::vector<Start> starts;
  for (const Mode& mode : modes) {
    Square products(dimension);
    for (Index i = 0; i < dimension; ++i) {
      for (Index j = 0; j < dimension; ++j) products(i, j) = mode.root(j, i);
    }
    Square axes = mode.root * (products * mode.root).diagonalise();
    Index widest = 0;
    for (Index j = 1; j < dimension; ++j) {
      if (axes.column_norm(j) > axes.column_norm(widest)) widest = j;
    }
    for (const double stride : strides) {
      for (const double sign : {1, -1}) {
        starts.push_back(start_from(mode));
        for (Index i = 0; i < dimension; ++i) starts.back().z[i] += sign * stride * axes(i, widest);
      }
    }
  }
  std::vector<Mode> reached = climb(surface, starts, -kInfinity, kNegligibleMode, known);
  for (Mode& mode : reached) {
    if (mode.value < known[0].value - kRidgeFall) mode.value = -kInfinity;
  }
  return distinct_modes(reached, known);
}

}  // namespace

bool lies_on_ridge(Surface& surface, const Mode& mode) {
  // Separate modes could lie at one of these distances on each side.
  return surface.dimension() > 1 && ridge_steps(surface, {mode}, {mode}, {2, 3.5, 5}).size() > 2;
}

std::vector<Mode> follow_ridges(Surface& surface, std::vector<Mode> modes) {
  for (std::vector<Mode> fresh = modes; !fresh.empty();) {
    fresh = ridge_steps(surface, fresh, modes, {kStride});
    modes.insert(modes.end(), fresh.begin(), fresh.end());
    if (length(modes) > kMostSteps && !fresh.empty()) {
      throw PosteriorFailure(PosteriorFailure::Reason::kThinRidge);
    }
  }
  return modes;
}

}  // namespace sanov::integration
