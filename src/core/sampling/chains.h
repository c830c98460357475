// Runs the chains of any Markov chain Monte Carlo method until they have mixed.
#ifndef SANOV_CORE_CHAINS_H
#define SANOV_CORE_CHAINS_H

#include <vector>

#include "../likelihood/sweep.h"
#include "mixing.h"

namespace sanov {

constexpr Index kChains = 4;
constexpr Index kDrawsPerCheck = 160;

// One chain. It has its own random numbers, so results do not depend on the threads.
class MonteCarloChain {
 public:
  MonteCarloChain() = default;
  MonteCarloChain(const MonteCarloChain&) = delete;
  MonteCarloChain& operator=(const MonteCarloChain&) = delete;
  virtual ~MonteCarloChain() = default;

  virtual void advance() = 0;
  virtual Vector draw() const = 0;

  // The share of its allowance of work that it has used. Time would not be repeatable.
  virtual double spent() const = 0;
};

struct Draws {
  Matrix values;  // A column for each draw, one chain after another.
  Mixing worst;   // Among the quantities.
  bool has_mixed = false;
  double divergent = 0;  // The share of trajectories that broke down, for Hamiltonian methods.
};

// Each chain records about `draws_per_check` between checks.
Draws run_chains(const std::vector<MonteCarloChain*>& chains, const Resources& resources,
                 Index draws_per_check = kDrawsPerCheck);

}  // namespace sanov

#endif
