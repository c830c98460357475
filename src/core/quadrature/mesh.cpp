#include "mesh.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "jumps.h"

namespace sanov::chain {
namespace {

// Stands for the log of zero, and stays below everything else when a tilt is added.
constexpr double kImpossible = -1e290;

// A state this close to an end of the support, as a share of its gap, stands for that end.
constexpr double kAtEnd = 1e-3;

// A panel that spans more states than this may miss one, or give it a negative weight. That matters
// if it brings more than kFeeding of the state's occupancy, and that is not negligible.
constexpr std::size_t kMostStatesInPanel = 5;
constexpr double kFeeding = 0.05;
constexpr double kNegligibleOccupancy = 0.2;

double window_end(double state, double neighbour, double end) {
  return std::abs(state - end) < kAtEnd * std::abs(neighbour - state) ? end : state;
}

std::vector<Spread> guesses(const Doubles& from, const Mesh* earlier) {
  std::vector<Spread> spreads;
  for (std::size_t i = 0; earlier != nullptr && i < from.size(); ++i) {
    spreads.push_back(earlier->rows().spreads()[earlier->states().gap(from[i]) +
                                                (from[i] >= earlier->states().x().back() ? 1 : 0)]);
  }
  return spreads;
}

}  // namespace

Mesh::Mesh(const Transition& transition, const double* theta, const StepStatistic& statistic,
           States states, const Doubles& marks, const Mesh* earlier)
    : statistic_(&statistic),
      states_(std::move(states)),
      lower_(window_end(states_.x()[0], states_.x()[1], transition.support().lower)),
      upper_(window_end(states_.x().back(), states_.x()[states_.size() - 2],
                        transition.support().upper)),
      rows_(transition, theta, states_.x(),
            transition.locate(states_.x(), theta, guesses(states_.x(), earlier)),
            [&](double from, Doubles& places) {
              places = marks;
              statistic_->breaks(from, places);
              for (double& place : places) place = std::clamp(place, lower_, upper_);
              places.insert(places.end(), {lower_, upper_});
            }) {
  gather({});
}

double Mesh::to(std::size_t cell) const {
  return rows_.to()[cells_.panel[cell / kRowPanelSize] * kRowPanelSize + cell % kRowPanelSize];
}

bool Mesh::holds(std::size_t panel) const {
  const double middle = rows_.to()[panel * kRowPanelSize + kRowPanelSize / 2];
  const double* log_shares = &rows_.log_shares()[panel * kRowPanelSize];
  return middle > lower_ && middle < upper_ &&
         std::any_of(log_shares, log_shares + kRowPanelSize,
                     [](double x) { return x != -kEndless; });
}

// Panels that the last split, into `pieces`, left whole keep their values.
void Mesh::gather(const std::vector<int>& pieces) {
  const std::size_t size = statistic_->size;
  const MeshCells old = std::exchange(cells_, {});
  const std::vector<Rows::Panel>& panels = rows_.panels();
  std::vector<std::size_t> moved(pieces.size() + 1);
  std::partial_sum(pieces.begin(), pieces.end(), moved.begin() + 1);
  cells_.row_start.assign(states_.size() + 1, 0);
  for (std::size_t p = 0; p < panels.size(); ++p) {
    if (!holds(p)) continue;
    cells_.panel.push_back(p);
    cells_.row_start[panels[p].row + 1] += kRowPanelSize;
  }
  std::partial_sum(cells_.row_start.begin(), cells_.row_start.end(), cells_.row_start.begin());
  cells_.log_p.resize(cells_.row_start.back());
  cells_.stencils.resize(cells_.log_p.size());
  cells_.h.resize(cells_.log_p.size() * size);

  Steps steps;
  std::vector<std::size_t> pending;
  for (std::size_t k = 0, kept = 0; k < cells_.panel.size(); ++k) {
    const std::size_t p = cells_.panel[k];
    while (!panels[p].is_new && moved[old.panel[kept]] < p) ++kept;
    std::size_t gap = states_.gap(rows_.to()[p * kRowPanelSize]);
    for (std::size_t i = 0; i < kRowPanelSize; ++i) {
      const std::size_t cell = k * kRowPanelSize + i;
      const double to = rows_.to()[p * kRowPanelSize + i];
      const double log_p = rows_.log_shares()[p * kRowPanelSize + i];
      while (gap + 2 < states_.size() && to >= states_.x()[gap + 1]) ++gap;
      cells_.stencils[cell] = states_.stencil(to, gap);
      cells_.log_p[cell] = std::max(log_p, kImpossible);
      if (log_p == -kEndless) continue;
      is_finite_ &= std::isfinite(log_p);
      cells_.dearest = std::max(cells_.dearest, -log_p);
      if (panels[p].is_new) {
        steps.add(states_.x()[panels[p].row], to);
        pending.push_back(cell);
      } else {
        std::copy_n(old.h.data() + (kept * kRowPanelSize + i) * size, size,
                    cells_.h.data() + cell * size);
      }
    }
  }
  if (pending.empty() || size == 0) return;
  const Doubles values = statistic_->values(steps);
  for (std::size_t j = 0; j < size; ++j) {
    for (std::size_t i = 0; i < pending.size(); ++i) {
      const double value = values[j * pending.size() + i];
      is_finite_ &= std::isfinite(value);
      cells_.h[pending[i] * size + j] = value;
    }
  }
}

// The rows are normalised by their own sums, so an error in the model's mass cancels as far as the
// flow resembles the model.
Doubles Mesh::errors(const Doubles& occupancy, const Doubles& shares,
                     const std::vector<Doubles>& effects, double mass_weight) const {
  const std::vector<Rows::Panel>& panels = rows_.panels();
  Doubles errors(panels.size());
  std::array<double, kRowPanelSize> masses{};
  for (std::size_t p = 0, k = 0; p < panels.size(); ++p) {
    std::copy_n(&rows_.shares()[p * kRowPanelSize], kRowPanelSize, masses.begin());
    if (k < cells_.panel.size() && cells_.panel[k] == p) {
      for (std::size_t i = 0; i < kRowPanelSize; ++i) masses[i] -= shares[k * kRowPanelSize + i];
      ++k;
    }
    errors[p] = mass_weight * panel_error(masses.data());
  }
  for (const Doubles& effect : effects) {
    for (std::size_t state = 0; state < states_.size(); ++state) {
      const std::size_t first = cells_.row_start[state];
      const std::size_t last = cells_.row_start[state + 1];
      const double mean = std::inner_product(shares.data() + first, shares.data() + last,
                                             effect.data() + first, 0.0);
      for (std::size_t cell = first; cell < last; cell += kRowPanelSize) {
        for (std::size_t i = 0; i < kRowPanelSize; ++i) {
          const double moved = effect[cell + i] - mean;
          masses[i] = shares[cell + i] * moved * (1 + moved / 2);
        }
        errors[cells_.panel[cell / kRowPanelSize]] += panel_error(masses.data());
      }
    }
  }
  for (std::size_t p = 0; p < panels.size(); ++p) errors[p] *= occupancy[panels[p].row];
  return errors;
}

double Mesh::rare_variance(const Doubles& occupancy, const Doubles& shares,
                           const std::vector<Doubles>& effects) const {
  double sum = 0;
  for (const Doubles& effect : effects) {
    for (std::size_t state = 0; state < states_.size(); ++state) {
      const std::size_t first = cells_.row_start[state];
      const std::size_t last = cells_.row_start[state + 1];
      const double mean = std::inner_product(shares.data() + first, shares.data() + last,
                                             effect.data() + first, 0.0);
      for (std::size_t i = first; i < last; ++i) {
        const double square = (effect[i] - mean) * (effect[i] - mean);
        if (square > 1) sum += occupancy[state] * shares[i] * (square - 1);
      }
    }
  }
  return sum;
}

void add_jumps(const Doubles& states, int probes, StepStatistic& statistic) {
  Doubles points;
  for (std::size_t i = 1; i < states.size(); ++i) {
    for (int k = 0; k < probes; ++k)
      points.push_back(states[i - 1] + (states[i] - states[i - 1]) * (k + 0.5) / probes);
  }
  // Those that are the same from two states do not move with `from`.
  std::array<Doubles, 2> found;
  for (std::size_t k = 0; k < found.size(); ++k) {
    const double from = states[states.size() * (2 * k + 1) / 4];
    const auto along = [&](const Doubles& to) {
      return statistic.values({Doubles(to.size(), from), to});
    };
    found[k] = find_jumps(along, points, false);
  }
  Doubles jumps;
  const double near = kAtEnd * kAtEnd * (states[states.size() / 2 + 1] - states[states.size() / 2]);
  for (const double jump : found[0]) {
    if (std::any_of(found[1].begin(), found[1].end(),
                    [&](double other) { return std::abs(other - jump) < near; }))
      jumps.push_back(jump);
  }
  statistic.breaks = [jumps, breaks = statistic.breaks](double from, Doubles& places) {
    breaks(from, places);
    places.insert(places.end(), jumps.begin(), jumps.end());
  };
}

int Mesh::pieces_for_states(std::size_t panel, const double* shares,
                            const Doubles& occupancy) const {
  const double* to = &rows_.to()[panel * kRowPanelSize];
  const std::size_t spanned = states_.gap(to[kRowPanelSize - 1]) - states_.gap(to[0]);
  if (spanned <= kMostStatesInPanel) return 1;
  const double leaving = occupancy[rows_.panels()[panel].row];
  for (std::size_t i = 0; i < kRowPanelSize; ++i) {
    const std::size_t gap = states_.gap(to[i]);
    const double fed = std::max(std::min(occupancy[gap], occupancy[gap + 1]), kNegligibleOccupancy);
    if (leaving * shares[i] > kFeeding * fed)
      return static_cast<int>((spanned - 1) / kMostStatesInPanel) + 1;
  }
  return 1;
}

bool Mesh::refine(const Doubles& errors, double tolerance, const Doubles& occupancy,
                  const Doubles& shares) {
  std::vector<int> pieces = pieces_for(errors, tolerance);
  pieces.resize(rows_.panels().size(), 1);
  for (std::size_t k = 0; k < cells_.panel.size(); ++k) {
    const std::size_t p = cells_.panel[k];
    pieces[p] = std::max(pieces[p], pieces_for_states(p, &shares[k * kRowPanelSize], occupancy));
  }
  if (*std::max_element(pieces.begin(), pieces.end()) == 1 || !rows_.split(pieces)) return false;
  gather(pieces);
  return true;
}

}  // namespace sanov::chain
