#include "path_cumulants.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "path_sets.h"

namespace sanov {
namespace {

// The products of two moments that one value of the function may take: a few seconds.
constexpr double kMostCumulantWork = 2e9;

// What extrapolation may miss: of the log total, or as a share of the moments' scale.
constexpr double kExtrapolated = 1e-7;
constexpr Index kStepsBetweenChecks = 8;

}  // namespace

PathCumulants::PathCumulants(const Face& face, const std::vector<Path>& paths)
    : network_(face.network) {
  std::map<Index, std::vector<Path>> by_finish;
  for (const Path& path : paths) by_finish[path.finish].push_back(path);
  const double budget = kMostCumulantWork / static_cast<double>(face.width() * face.width());
  const auto each_step = static_cast<double>(length(by_finish) * network_.cells());
  if (each_step > budget) return;

  double stepping = 0;
  Index longest = 0;
  for (auto& [state, own] : by_finish) {
    std::sort(own.begin(), own.end(),
              [](const Path& a, const Path& b) { return a.steps < b.steps; });
    Indices starts;
    for (const Path& path : own) starts.push_back(path.start);
    const Indices after_start = distances(network_, starts, false);
    const Indices before_finish = distances(network_, {state}, true);
    std::vector<Window> windows;
    for (Index row = 0; row < network_.rows(); ++row) {
      const Index node = network_.from[row];
      const Window window{row, before_finish[node], own.back().steps - after_start[node]};
      if (after_start[node] < 0 || window.first < 0 || window.first > window.last) continue;
      windows.push_back(window);
      stepping += static_cast<double>(window.last - window.first + 1) *
                  static_cast<double>(network_.row_size(row));
    }
    std::stable_sort(windows.begin(), windows.end(),
                     [](const Window& a, const Window& b) { return a.first < b.first; });
    longest = std::max(longest, own.back().steps);
    finishes_.push_back({std::move(own), std::move(windows)});
  }
  const auto nodes = static_cast<double>(network_.nodes);
  const double squaring = (nodes + static_cast<double>(paths.size())) * nodes * nodes *
                          std::log2(static_cast<double>(longest) + 1);
  // A chain that mixes is extrapolated after a few steps, so those are tried first.
  most_steps_ = stepping <= 2 * squaring ? longest : std::llrint(squaring / each_step);
  is_affordable_ = std::min(stepping, 2 * squaring) <= budget;
}

// Works back from each finish: after t steps, `now_` holds column `finish` of T^t.
template <int kSize>
class PathCumulants::Recursion {
 public:
  Recursion(const PathCumulants& plan, const Vector& log_weights,
            const Eigen::Ref<const Matrix>& features, Monitor& monitor)
      : plan_(plan),
        network_(plan.network_),
        size_(features.cols()),
        monitor_(monitor),
        cells_(network_.cells(), size_),
        now_(network_.nodes, size_),
        before_(now_),
        total_{0, Vector::Zero(size_), Matrix::Zero(size_, size_)} {
    for (Index cell = 0; cell < network_.cells(); ++cell) {
      cells_.set(cell, log_weights[cell], features.row(cell).transpose());
    }
  }

  PathMoments run() {
    for (const Finish& finish : plan_.finishes_) {
      now_ = before_ = Sets(network_.nodes, size_);
      now_.set(finish.paths[0].finish, 0, Vector::Zero(size_));
      Index t = 0;
      bool is_linear = false;
      for (const Path& path : finish.paths) {
        while (!is_linear && t < std::min(path.steps, plan_.most_steps_)) {
          step(finish, ++t);
          is_linear = t % kStepsBetweenChecks == 0 && has_converged(finish, t);
        }
        if (!is_linear) leap(path.steps - std::exchange(t, path.steps));
        add(path, static_cast<double>(path.steps - t));
      }
    }
    return total_;
  }

 private:
  using Sets = PathSets<kSize>;

  void step(const Finish& finish, Index t) {
    std::swap(now_, before_);
    if (t == 2) now_.clear(finish.paths[0].finish);  // It may have no row to overwrite it.
    const auto next = [to = network_.to.data()](Index cell) { return to[cell]; };
    for (const auto& [row, first, last] : finish.windows) {
      if (first > t) break;
      if (last < t) continue;
      now_.set_product(network_.from[row], cells_, network_.row_start[row],
                       network_.row_start[row + 1], before_, next);
    }
    if (t % kStepsBetweenChecks == 0) monitor_.checkpoint();
  }

  // Once a step adds the same in every state, so will all later ones: the column is then the Perron
  // vector (Collatz and Wielandt).
  bool has_converged(const Finish& finish, Index t) const {
    const auto left = static_cast<double>(finish.paths.back().steps - t);
    const auto agree = [&](double a, double b, double scale, double size) {
      return std::abs(a - b) <= kExtrapolated * scale / left + kRounding * size;
    };
    Index model = -1;
    for (const auto& [row, first, last] : finish.windows) {
      const Index i = network_.from[row];
      if (last < t) continue;
      if (now_.is_empty(i) || before_.is_empty(i)) return false;
      if (model < 0) model = i;
      const double growth = now_.log_ratio(model, before_);
      if (!agree(now_.log_ratio(i, before_), growth, 1, 1 + std::abs(growth))) return false;
      for (Index j = 0; j < size_; ++j) {
        const auto drift = [&](Index k) { return now_.mean(k)[j] - before_.mean(k)[j]; };
        const auto spread = [&](Index k) {
          return now_.covariance(k)(j, j) - before_.covariance(k)(j, j);
        };
        const double variance = std::abs(now_.covariance(i)(j, j) + left * spread(model));
        const double square = std::abs(now_.covariance(i)(j, j)) + std::pow(now_.mean(i)[j], 2);
        if (!agree(drift(i), drift(model), std::sqrt(variance), std::sqrt(square)) ||
            !agree(spread(i), spread(model), variance, square))
          return false;
      }
    }
    return model >= 0;
  }

  // Many steps at once, by the powers T, T^2, T^4 and so on, which are stored row by row.
  void leap(Index steps) {
    const Index nodes = network_.nodes;
    for (Index bit = 0; (steps >> bit) > 0; ++bit) {
      if (bit == length(powers_)) powers_.push_back(next_power());
      if (((steps >> bit) & 1) == 0) continue;
      std::swap(now_, before_);
      for (Index i = 0; i < nodes; ++i) {
        now_.set_product(i, powers_[bit], i * nodes, (i + 1) * nodes, before_,
                         [&](Index j) { return j - i * nodes; });
      }
    }
  }

  Sets next_power() const {
    monitor_.checkpoint();
    const Index nodes = network_.nodes;
    Sets power(nodes * nodes, size_);
    if (powers_.empty()) {
      network_.for_each_cell([&](Index cell, Index, Index from, Index to) {
        power.set(from * nodes + to, cells_.log_weight(cell), cells_.mean(cell));
      });
      return power;
    }
    for (Index i = 0; i < nodes * nodes; ++i) {
      const Index column = i % nodes;
      const Index begin = i - column;
      power.set_product(i, powers_.back(), begin, begin + nodes, powers_.back(),
                        [&](Index j) { return (j - begin) * nodes + column; });
    }
    return power;
  }

  // The path has `more` steps than were taken, each of which adds what the last one did.
  void add(const Path& path, double more) {
    const Index i = path.start;
    if (now_.is_empty(i)) {
      total_.log_total = -kInfinity;
      return;
    }
    total_.log_total +=
        path.count * (now_.log_weight(i) + (more > 0 ? more * now_.log_ratio(i, before_) : 0));
    total_.mean += path.count * (now_.mean(i) + more * (now_.mean(i) - before_.mean(i)));
    total_.covariance +=
        path.count * (now_.covariance(i) + more * (now_.covariance(i) - before_.covariance(i)));
  }

  const PathCumulants& plan_;
  const Network& network_;
  Index size_;
  Monitor& monitor_;
  Sets cells_;
  Sets now_;
  Sets before_;
  std::vector<Sets> powers_;
  PathMoments total_;
};

PathMoments PathCumulants::operator()(const Vector& log_weights,
                                      const Eigen::Ref<const Matrix>& features,
                                      Monitor& monitor) const {
  switch (features.cols()) {
    case 1:
      return Recursion<1>(*this, log_weights, features, monitor).run();
    case 2:
      return Recursion<2>(*this, log_weights, features, monitor).run();
    default:
      return Recursion<Eigen::Dynamic>(*this, log_weights, features, monitor).run();
  }
}

}  // namespace sanov
