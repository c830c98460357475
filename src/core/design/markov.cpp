#include "markov.h"

#include <algorithm>

namespace sanov::design {
namespace {

constexpr double kRestartChance = 1e-7;

template <class Visit>
void for_each_move(const Chain& chain, Visit visit) {
  for (Size step = 0; step < chain.p.size(); ++step) {
    const double share = chain.share.empty() ? 0 : chain.share[step];
    if (chain.p[step] > 0) visit(chain.from[step], chain.to[step], chain.p[step] * (1 - share));
    if (share > 0) visit(chain.from[step], chain.to[step] + 1, chain.p[step] * share);
  }
}

// The reverse of a breadth-first order, which keeps neighbours near (Cuthill and McKee).
Sizes narrow_order(const Chain& chain) {
  std::vector<Sizes> neighbours(chain.states);
  for_each_move(chain, [&](Size from, Size to, double /*p*/) {
    neighbours[from].push_back(to);
    neighbours[to].push_back(from);
  });
  Sizes place(chain.states, chain.states);
  Sizes queue;
  const auto reach = [&](Size state) {
    if (place[state] < chain.states) return;
    queue.push_back(state);
    place[state] = chain.states - queue.size();
  };
  for (Size root = 0, next = 0; root < chain.states; ++root) {
    for (reach(root); next < queue.size(); ++next) {
      for (const Size state : neighbours[queue[next]]) reach(state);
    }
  }
  return place;
}

}  // namespace

ChainSystem::ChainSystem(const Chain& chain)
    : place_(narrow_order(chain)), first_(sequence(chain.states)), pivots_(chain.states, 1) {
  for_each_move(chain, [&](Size from, Size to, double /*p*/) {
    const auto [low, high] = std::minmax(place_[from], place_[to]);
    first_[high] = std::min(first_[high], low);
  });
  start_.push_back(0);
  for (Size i = 0; i < chain.states; ++i) start_.push_back(entry(i, i));
  lower_.resize(start_.back());
  upper_.resize(start_.back());
  for_each_move(chain, [&](Size from, Size to, double p) {
    const Size i = place_[from];
    const Size j = place_[to];
    double& value = i == j ? pivots_[i] : i > j ? lower_[entry(i, j)] : upper_[entry(j, i)];
    value -= (1 - kRestartChance) * p;
  });
  for (Size i = 0; i < chain.states; ++i) {
    for (Size j = first_[i]; j < i; ++j) {
      const Size k = std::max(first_[i], first_[j]);
      lower_[entry(i, j)] -= dot(j - k, lower_.data() + entry(i, k), upper_.data() + entry(j, k));
      upper_[entry(i, j)] -= dot(j - k, upper_.data() + entry(i, k), lower_.data() + entry(j, k));
    }
    for (Size j = first_[i]; j < i; ++j) {
      lower_[entry(i, j)] /= pivots_[j];
      pivots_[i] -= lower_[entry(i, j)] * upper_[entry(i, j)];
      upper_[entry(i, j)] /= pivots_[j];
    }
  }
}

Doubles ChainSystem::solve(const Doubles& forward, const Doubles& backward,
                           const Doubles& right) const {
  const Size states = place_.size();
  Doubles x(states);
  for (Size state = 0; state < states; ++state) x[place_[state]] = right[state];
  for (Size i = 0; i < states; ++i) {
    x[i] -= dot(i - first_[i], forward.data() + start_[i], x.data() + first_[i]);
  }
  for (Size i = 0; i < states; ++i) x[i] /= pivots_[i];
  for (Size i = states; i-- > 0;) {
    add_multiple(i - first_[i], -x[i], backward.data() + start_[i], x.data() + first_[i]);
  }
  Doubles solution(states);
  for (Size state = 0; state < states; ++state) solution[state] = x[place_[state]];
  return solution;
}

}  // namespace sanov::design
