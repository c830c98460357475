#include "user_transition.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "../family/special.h"
#include "rows.h"

namespace sanov::chain {
namespace {

// A search looks at cells that are even in asinh((to - centre) / scale), out to kScanReach. While
// it has seen no mass, it looks farther and more closely.
constexpr int kScanCells = 32;
constexpr double kScanReach = 7;
constexpr int kBlindFactor = 4;
constexpr int kBlindScans = 3;
constexpr int kScans = 60;

// A search ends once a scan moves the centre and the scale by less than this many scales.
constexpr double kLocated = 0.3;

// A tail is followed outwards by this factor at a time.
constexpr double kTailFactor = 1.5;
constexpr int kTailPointsAtOnce = 12;
constexpr double kLongestReach = 1e40;

// Of each total, and of their logs' sum where they are interpolated.
constexpr double kTotalError = 1e-8;
constexpr double kInterpolationError = 1e-4;
constexpr int kRefinements = 60;

// So many distinct last values have their totals found directly.
constexpr std::size_t kDirectTotals = 48;

// From the log masses between consecutive `edges`; false if they have none.
bool quartiles_of(const double* edges, const double* log_masses, int cells, Spread& spread) {
  const double largest = *std::max_element(log_masses, log_masses + cells);
  if (!std::isfinite(largest)) return false;
  Doubles below(cells + 1);
  for (int i = 0; i < cells; ++i) below[i + 1] = below[i] + std::exp(log_masses[i] - largest);
  const auto quantile = [&](double p) {
    const double wanted = p * below.back();
    const auto i = std::lower_bound(below.begin(), below.end(), wanted) - below.begin() - 1;
    return edges[i] + (edges[i + 1] - edges[i]) * (wanted - below[i]) / (below[i + 1] - below[i]);
  };
  spread = {quantile(0.5), (quantile(0.75) - quantile(0.25)) / kNormalIqr};
  return true;
}

// Through the four of the `known` points that are nearest to point `at`.
double cubic_at(std::size_t at, const std::vector<std::size_t>& known, const Doubles& x,
                const Doubles& y) {
  const auto next = std::lower_bound(known.begin() + 2, known.end() - 2, at);
  double sum = 0;
  for (auto i = next - 2; i != next + 2; ++i) {
    double term = y[*i];
    for (auto j = next - 2; j != next + 2; ++j) {
      if (j != i) term *= (x[at] - x[*j]) / (x[*i] - x[*j]);
    }
    sum += term;
  }
  return sum;
}

class UserTransition final : public Transition {
 public:
  UserTransition(StepKernel log_kernel, Support support)
      : Transition(std::move(support), false), log_kernel_(std::move(log_kernel)) {}

  Doubles log_kernel(const Steps& steps, const double* theta) const override {
    return log_kernel_(steps, theta);
  }

  Doubles log_density(const Steps& steps, const double* theta) const override {
    Doubles from = steps.from;
    std::sort(from.begin(), from.end());
    from.erase(std::unique(from.begin(), from.end()), from.end());
    const Doubles totals =
        from.size() > kDirectTotals ? interpolated_totals(from, theta) : log_totals(from, theta);
    Doubles values = log_kernel_(steps, theta);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] == -kEndless) continue;
      const double total =
          totals[std::lower_bound(from.begin(), from.end(), steps.from[i]) - from.begin()];
      values[i] = total == -kEndless ? std::nan("") : values[i] - total;
    }
    return values;
  }

  std::vector<Spread> locate(const Doubles& from, const double* theta,
                             std::vector<Spread> spreads) const override {
    if (spreads.empty()) spreads = first_guesses(from, theta);
    std::vector<std::size_t> open(from.size());
    std::iota(open.begin(), open.end(), 0);
    int blind = 0;
    for (int round = 0; round < kScans && !open.empty() && blind <= kBlindScans; ++round) {
      const int cells = kScanCells * static_cast<int>(std::pow(kBlindFactor, blind));
      Doubles edges;
      const Doubles log_masses =
          scan(from, theta, spreads, open, cells, kScanReach * (1 + blind), edges);
      std::vector<std::size_t> moved;
      std::vector<std::size_t> unseen;
      for (std::size_t k = 0; k < open.size(); ++k) {
        Spread& spread = spreads[open[k]];
        Spread found;
        if (!quartiles_of(&edges[k * (cells + 1)], &log_masses[k * cells], cells, found)) {
          unseen.push_back(open[k]);
        } else if (found.scale > 0 && found.scale < kEndless) {
          const double change = std::max(std::abs(found.centre - spread.centre),
                                         std::abs(found.scale - spread.scale));
          if (change > kLocated * found.scale) moved.push_back(open[k]);
          spread = found;
        }
      }
      blind = unseen.empty() ? 0 : blind + static_cast<int>(moved.empty());
      open = std::move(moved);
      open.insert(open.end(), unseen.begin(), unseen.end());
    }
    return spreads;
  }

  Reach reach(double from, Spread spread, const double* theta, double log_p) const override {
    return {tail_reach(from, spread, theta, log_p, -1), tail_reach(from, spread, theta, log_p, 1)};
  }

 private:
  // The first and last rows are found from nothing, and the others are sought between them.
  std::vector<Spread> first_guesses(const Doubles& from, const double* theta) const {
    std::vector<Spread> guesses;
    if (from.size() <= 2 || from.front() == from.back()) {
      for (const double x : from)
        guesses.push_back({x, std::min(1 + std::abs(x), support().upper - support().lower)});
      return guesses;
    }
    const std::vector<Spread> ends = locate({from.front(), from.back()}, theta, {});
    for (const double x : from) {
      const double share = std::clamp((x - from.front()) / (from.back() - from.front()), 0.0, 1.0);
      guesses.push_back({ends[0].centre + share * (ends[1].centre - ends[0].centre),
                         ends[0].scale + share * (ends[1].scale - ends[0].scale)});
    }
    return guesses;
  }

  Doubles scan(const Doubles& from, const double* theta, const std::vector<Spread>& spreads,
               const std::vector<std::size_t>& rows, int cells, double reach,
               Doubles& edges) const {
    Doubles offsets(cells + 1);
    for (int i = 0; i <= cells; ++i) offsets[i] = std::sinh(reach * (2.0 * i / cells - 1));
    Steps steps;
    std::vector<std::size_t> used;
    Doubles log_masses;
    for (const std::size_t row : rows) {
      for (int i = 0; i <= cells; ++i) {
        const double edge = std::clamp(spreads[row].centre + spreads[row].scale * offsets[i],
                                       support().lower, support().upper);
        if (i > 0) {
          const double width = edge - edges.back();
          if (width > 0) {
            steps.add(from[row], edge - width / 2);
            used.push_back(log_masses.size());
          }
          log_masses.push_back(std::log(width));
        }
        edges.push_back(edge);
      }
    }
    const Doubles values = used.empty() ? Doubles{} : log_kernel_(steps, theta);
    for (std::size_t i = 0; i < used.size(); ++i) log_masses[used[i]] += values[i];
    return log_masses;
  }

  // A tail's mass is taken to be its density times its distance. It is followed no farther than
  // need be, because a user's function may overflow.
  double tail_reach(double from, Spread spread, const double* theta, double log_p,
                    double sign) const {
    const double room = sign * ((sign < 0 ? support().lower : support().upper) - spread.centre);
    double z = 1 / kTailFactor / kTailFactor;
    double top = -kEndless;
    double last = 0;
    while (z < kLongestReach) {
      Steps steps;
      for (double next = z * kTailFactor; next * spread.scale < room; next *= kTailFactor) {
        steps.add(from, spread.centre + sign * spread.scale * next);
        if (steps.size() == kTailPointsAtOnce) break;
      }
      if (steps.size() == 0) return room / spread.scale;
      for (const double value : log_kernel_(steps, theta)) {
        z *= kTailFactor;
        const double log_mass = value + std::log(z);
        top = std::max(top, log_mass);
        if (log_mass < top + log_p) {
          const double back =
              std::isfinite(log_mass) ? (top + log_p - log_mass) / (last - log_mass) : 0;
          return z * std::pow(kTailFactor, -back);
        }
        last = log_mass;
      }
      if (top == -kEndless) break;
    }
    return z;
  }

  Doubles log_totals(const Doubles& from, const double* theta) const {
    Rows rows(*this, theta, from, locate(from, theta, {}), [](double, Doubles&) {});
    for (int round = 0; round < kRefinements; ++round) {
      std::vector<int> pieces =
          pieces_for(rows.total_errors(), kTotalError * static_cast<double>(from.size()));
      if (pieces.empty()) return rows.log_totals();
      if (!rows.split(pieces)) break;
    }
    Doubles unknown(from.size(), std::nan(""));
    return unknown;
  }

  // Stretches between known totals are halved for as long as the cubic misses their middles.
  Doubles interpolated_totals(const Doubles& from, const double* theta) const {
    Doubles totals(from.size());
    const auto find = [&](const std::vector<std::size_t>& rows) {
      Doubles places;
      for (const std::size_t row : rows) places.push_back(from[row]);
      const Doubles found = log_totals(places, theta);
      for (std::size_t k = 0; k < rows.size(); ++k) totals[rows[k]] = found[k];
    };
    std::vector<std::size_t> known(kDirectTotals / 4);
    for (std::size_t k = 0; k < known.size(); ++k)
      known[k] = k * (from.size() - 1) / (known.size() - 1);
    find(known);
    const double tolerance = kInterpolationError / std::sqrt(static_cast<double>(from.size()));
    std::vector<bool> is_suspect(from.size(), true);
    while (true) {
      std::vector<std::size_t> middles;
      for (std::size_t k = 1; k < known.size(); ++k) {
        if (known[k] - known[k - 1] > 1 && (is_suspect[known[k - 1]] || is_suspect[known[k]])) {
          middles.push_back((known[k - 1] + known[k]) / 2);
        }
      }
      if (middles.empty()) break;
      find(middles);
      is_suspect.assign(from.size(), false);
      for (const std::size_t row : middles) {
        is_suspect[row] = !(std::abs(totals[row] - cubic_at(row, known, from, totals)) < tolerance);
      }
      known.insert(known.end(), middles.begin(), middles.end());
      std::sort(known.begin(), known.end());
    }
    for (std::size_t row = 0; row < from.size(); ++row) {
      if (!std::binary_search(known.begin(), known.end(), row)) {
        totals[row] = cubic_at(row, known, from, totals);
      }
    }
    return totals;
  }

  StepKernel log_kernel_;
};

}  // namespace

TransitionPointer user_transition(StepKernel log_kernel, Support support) {
  return std::make_shared<UserTransition>(std::move(log_kernel), std::move(support));
}

}  // namespace sanov::chain
