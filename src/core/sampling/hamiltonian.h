// Several chains of the no-U-turn sampler, from their warm-up to their draws.
#ifndef SANOV_CORE_HAMILTONIAN_H
#define SANOV_CORE_HAMILTONIAN_H

#include <functional>
#include <memory>
#include <vector>

#include "chains.h"
#include "nuts.h"

namespace sanov {

struct SamplingProblem {
  std::function<std::unique_ptr<SmoothDensity>()> density;  // Each call makes a new one.
  Walls walls;
  std::vector<Vector> starts;  // One for each chain, spread about as widely as the prior.
  Vector spread;               // Roughly the prior's, in each coordinate.

  // Parallel tempering: each chain has a ladder of others at lower powers of the likelihood, whose
  // points it can take. It crosses between modes, and along ridges that are thin and curved.
  bool is_tempered = false;
};

class Hamiltonian {
 public:
  // Warms up. Both throw a PosteriorFailure if values that could not be verified are more than
  // strays.
  Hamiltonian(const SamplingProblem& problem, Random& random, const Resources& resources);
  Draws run();

  // The interquartile range of the log of the exact likelihood over the approximate one, under the
  // approximation. The larger it is, the fewer trajectories are accepted.
  double discrepancy() const { return discrepancy_; }

 private:
  class Ladder : public MonteCarloChain {
   public:
    explicit Ladder(int deepest) : deepest_(deepest) {}

    void advance() override;
    Vector draw() const override { return levels.back()->draw(); }
    double spent() const override;

    std::vector<std::unique_ptr<Nuts>> levels;  // The power rises to 1.

   private:
    int deepest_;
    Index rounds_ = 0;
  };

  std::vector<Nuts::Point> tune(const Matrix& scale, Index trajectories, int deepest);
  double measure_discrepancy(const std::vector<Nuts::Point>& points);
  double tallied_share(double Nuts::Tally::*count) const;

  Resources resources_;
  std::vector<std::unique_ptr<Ladder>> ladders_;
  double discrepancy_ = 0;
};

}  // namespace sanov

#endif
