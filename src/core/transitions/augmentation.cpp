// Drawing the matrix and the tables in turn would crawl, since each pins the other down far more
// tightly than the counts do. So the matrix also moves along cycles, with the tables' shifts along
// the same cycle summed out.
#include "augmentation.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include "../family/special.h"
#include "cycle_shifts.h"
#include "dirichlet.h"

namespace sanov {
namespace {

// The work that a chain may do, in terms of the sums over shifts. Starting a sum counts as several.
constexpr double kAllowedTerms = 2e10;
constexpr Index kTermsInASum = 10;

// A cycle can move no further than its smallest cell allows, so a step that closes one is favoured.
constexpr double kClosingWeight = 30;

class AugmentedChain : public MonteCarloChain {
 public:
  AugmentedChain(const Network& network, const Vector& concentration, const Periods& periods,
                 Random random);

  void advance() override;
  Vector draw() const override { return p_; }
  double spent() const override { return terms_ / kAllowedTerms; }

 private:
  Index across(Index node, Index cell) const;
  Index next_cell(const Indices& nodes, Index last_cell);
  bool find_cycle();
  double log_marginal(const Vector& p);
  void move_along_cycle();

  const Network& network_;
  const Vector& concentration_;
  Random random_;
  Vector p_;
  Eigen::Matrix<Index, Eigen::Dynamic, Eigen::Dynamic> tables_;  // A column for each period.
  Vector totals_;                                                // Of the tables, by cell.
  Vector occupancy_;  // By state: how many steps start there, with the prior's share.
  Vector log_factorials_;

  // The cells at each node, where node i is row i and node states + j is column j.
  std::vector<Indices> cells_at_;
  Indices row_of_;

  Cycle cycle_;
  std::vector<CycleShifts> shifts_;
  double terms_ = 0;
};

AugmentedChain::AugmentedChain(const Network& network, const Vector& concentration,
                               const Periods& periods, Random random)
    : network_(network),
      concentration_(concentration),
      random_(random),
      p_(draw_dirichlet(network, concentration.array() + 1, random_)),
      tables_(network.cells(), length(periods)),
      occupancy_(Vector::Zero(network.nodes)),
      cells_at_(2 * network.nodes),
      shifts_(periods.size()) {
  double largest = 0;
  for (Index t = 0; t < length(periods); ++t) {
    tables_.col(t) = periods[t].moves.cast<Index>();
    occupancy_ += periods[t].before;
    largest = std::max(largest, periods[t].before.maxCoeff());
  }
  totals_ = tables_.rowwise().sum().cast<double>();
  log_factorials_ =
      Vector::LinSpaced(static_cast<Index>(largest) + 1, 1, largest + 1).unaryExpr([](double x) {
        return log_gamma(x);
      });
  network.for_each_cell([&](Index cell, Index, Index from, Index to) {
    occupancy_[from] += concentration[cell];
    cells_at_[from].push_back(cell);
    cells_at_[network.nodes + to].push_back(cell);
    row_of_.push_back(from);
  });
  // No cycle passes through a node with one cell, such as an absorbing state's row.
  Mask is_pruned(network.cells());
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (Indices& cells : cells_at_) {
      const auto is_gone = [&](Index cell) { return is_pruned[cell] != 0; };
      cells.erase(std::remove_if(cells.begin(), cells.end(), is_gone), cells.end());
      if (cells.size() != 1) continue;
      is_pruned[cells[0]] = 1;
      has_changed = true;
    }
  }
}

Index AugmentedChain::across(Index node, Index cell) const {
  return node < network_.nodes ? network_.nodes + network_.to[cell] : row_of_[cell];
}

// From the last of the `nodes` so far, by any cell but the one that led there.
Index AugmentedChain::next_cell(const Indices& nodes, Index last_cell) {
  double total = 0;
  Index chosen = -1;
  for (const Index cell : cells_at_[nodes.back()]) {
    if (cell == last_cell) continue;
    const bool closes = std::count(nodes.begin(), nodes.end(), across(nodes.back(), cell)) > 0;
    const double weight = closes ? kClosingWeight : 1;
    total += weight;
    if (random_.uniform() * total <= weight) chosen = cell;
  }
  return chosen;
}

// Walks between rows and columns until it meets itself. Any cycle can arise, so every table can be
// reached whatever transitions are allowed.
bool AugmentedChain::find_cycle() {
  const Index states = network_.nodes;
  Indices nodes;
  Indices cells;
  auto node = static_cast<Index>(random_.uniform() * static_cast<double>(states));
  if (cells_at_[node].empty()) return false;
  while (std::find(nodes.begin(), nodes.end(), node) == nodes.end()) {
    nodes.push_back(node);
    cells.push_back(next_cell(nodes, cells.empty() ? -1 : cells.back()));
    node = across(node, cells.back());
  }
  const Index first = std::find(nodes.begin(), nodes.end(), node) - nodes.begin();
  cycle_.clear();
  for (Index i = first; i < length(nodes); ++i) {
    if (nodes[i] >= states) continue;
    cycle_.push_back({nodes[i], cells[i], i == first ? cells.back() : cells[i - 1]});
  }
  return true;
}

// The log posterior of `p`, up to a constant, given all of the tables but their shifts.
double AugmentedChain::log_marginal(const Vector& p) {
  double log_density = 0;
  double log_odds = 0;
  for (const Swap& swap : cycle_) {
    for (const Index cell : {swap.gains, swap.loses}) {
      if (!(p[cell] > 0)) return -kInfinity;
      log_density += (totals_[cell] + concentration_[cell] - 1) * std::log(p[cell]);
    }
    log_odds += std::log(p[swap.gains]) - std::log(p[swap.loses]);
  }
  const double odds = std::exp(log_odds);
  for (Index t = 0; t < tables_.cols(); ++t) {
    log_density +=
        shifts_[t].log_total(cycle_, tables_.col(t).data(), log_odds, odds, log_factorials_);
    terms_ += static_cast<double>(shifts_[t].terms() + kTermsInASum);
  }
  return log_density;
}

// Slice sampling (Neal, 2003), along the line on which the expected arrivals in each state stay.
void AugmentedChain::move_along_cycle() {
  double lower = -kInfinity;
  double upper = kInfinity;
  for (const Swap& swap : cycle_) {
    lower = std::max(lower, -p_[swap.gains] * occupancy_[swap.row]);
    upper = std::min(upper, p_[swap.loses] * occupancy_[swap.row]);
  }
  const double level = log_marginal(p_) + std::log(random_.uniform());
  Vector moved = p_;
  while (true) {
    const double flow = lower + random_.uniform() * (upper - lower);
    for (const Swap& swap : cycle_) {
      moved[swap.gains] = p_[swap.gains] + flow / occupancy_[swap.row];
      moved[swap.loses] = p_[swap.loses] - flow / occupancy_[swap.row];
    }
    if (log_marginal(moved) >= level) break;
    (flow < 0 ? lower : upper) = flow;
  }
  p_.swap(moved);
  for (Index t = 0; t < tables_.cols(); ++t) {
    const Index shift = shifts_[t].draw(random_.uniform());
    for (const Swap& swap : cycle_) {
      tables_(swap.gains, t) += shift;
      tables_(swap.loses, t) -= shift;
      totals_[swap.gains] += static_cast<double>(shift);
      totals_[swap.loses] -= static_cast<double>(shift);
    }
  }
}

void AugmentedChain::advance() {
  for (Index i = 0; i < network_.cells() - network_.rows(); ++i) {
    if (find_cycle()) move_along_cycle();
  }
  p_ = draw_dirichlet(network_, concentration_ + totals_, random_);
  terms_ += static_cast<double>(kTermsInASum * network_.cells());
}

}  // namespace

Draws sample_with_tables(const Network& network, const Vector& concentration,
                         const Periods& periods, Random& random, const Resources& resources) {
  std::vector<std::unique_ptr<AugmentedChain>> chains;
  std::vector<MonteCarloChain*> pointers;
  for (Index c = 0; c < kChains; ++c) {
    chains.push_back(
        std::make_unique<AugmentedChain>(network, concentration, periods, random.split()));
    pointers.push_back(chains.back().get());
  }
  return run_chains(pointers, resources);
}

}  // namespace sanov
