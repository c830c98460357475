#include "path_sums.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <utility>

#include "../family/loops.h"
#include "../family/special.h"
#include "../kernel/kernel.h"

namespace sanov {
namespace {

// Setting up a move, and storing it, count as this many multiplications.
constexpr double kMoveOverhead = 40;

// Further than any sum, and yet safe to add to.
constexpr Index kNoWay = Index{1} << 60;

// Probabilities start at 2^kHeadroom, to keep clear of denormal numbers, which are slow. Any below
// exp(kLeastSafeLog) may have lost a part to underflow.
constexpr int kHeadroom = 1000;
constexpr double kLeastSafeLog = -650;

}  // namespace

class PathSums::Builder {
 public:
  Builder(const Network& network, const PathLattice& lattice, const std::vector<Path>& paths)
      : network_(network),
        lattice_(lattice),
        size_(lattice.values.rows()),
        row_(network.nodes, -1) {
    for (Index row = 0; row < network.rows(); ++row) row_[network.from[row]] = row;
    for (const Path& path : paths)
      sequences_.insert(sequences_.end(), std::llrint(path.count), path);
  }

  std::optional<PathSums> run(Index steps, double budget) {
    find_what_is_left(steps);
    if (!choose_strides(steps)) return {};
    runs_ = {{0, 0, 0, 0, 0}};
    sums_.assign(size_, 0);
    result_.cells_ = network_.cells();
    Index done = 0;
    for (const Path& sequence : sequences_) {
      for (Run& run : runs_) run.state = sequence.start;
      for (Index t = 0; t < sequence.steps; ++t) {
        const double before = result_.work_;
        if (!add_step(++done, budget)) return {};
        // The runs are most numerous halfway, so the steps until then foretell the least to come.
        const auto ahead = static_cast<double>(std::max<Index>(steps - 2 * done, 0));
        if (result_.work_ + ahead * (result_.work_ - before) > budget) return {};
      }
    }
    return std::move(result_);
  }

 private:
  // The sums from `first` to `last` of one component, for one state and one sum of each other.
  struct Run {
    Index state;
    Index key;  // The other sums, as one number.
    Index first;
    Index last;
    Index offset;
  };

  Index place(Index done, Index state) const { return done * network_.nodes + state; }

  // The least and the most that each sum can still gain after so many steps, in each state.
  void find_what_is_left(Index steps) {
    least_.setConstant(size_, place(steps + 1, 0), kNoWay);
    most_ = -least_;
    WholeVector least = WholeVector::Zero(size_);
    WholeVector most = least;
    for (auto sequence = sequences_.rbegin(); sequence != sequences_.rend(); ++sequence) {
      least_.middleCols(place(steps, 0), network_.nodes).setConstant(kNoWay);
      least_.col(place(steps, sequence->finish)) = least;
      most_.col(place(steps, sequence->finish)) = most;
      for (Index t = 0; t < sequence->steps; ++t, --steps) {
        network_.for_each_cell([&](Index cell, Index, Index from, Index to) {
          const Index here = place(steps - 1, from);
          const Index next = place(steps, to);
          for (Index j = 0; j < size_ && least_(0, next) < kNoWay; ++j) {
            least_(j, here) = std::min(least_(j, here), lattice_.values(j, cell) + least_(j, next));
            most_(j, here) = std::max(most_(j, here), lattice_.values(j, cell) + most_(j, next));
          }
        });
      }
      least = least_.col(place(steps, sequence->start));
      most = most_.col(place(steps, sequence->start));
    }
    reach_ = (lattice_.upper - least).cwiseMin(most - lattice_.lower);
  }

  // The runs lie along the component with the most room. False if the keys would overflow.
  bool choose_strides(Index steps) {
    reach_.maxCoeff(&along_);
    strides_.setZero(size_);
    Index keys = network_.nodes;
    for (Index j = 0; j < size_; ++j) {
      if (j == along_) continue;
      strides_[j] = keys;
      const Index count =
          std::min(lattice_.upper[j], steps * lattice_.values.row(j).maxCoeff()) + 1;
      if (count > kNoWay / keys) return false;
      keys *= count;
    }
    return true;
  }

  bool can_end_within_bounds(const Index* sums, Index cell, Index next) const {
    for (Index j = 0; j < size_; ++j) {
      const Index sum = sums[j] + lattice_.values(j, cell);
      const bool is_out =
          sum + least_(j, next) > lattice_.upper[j] || sum + most_(j, next) < lattice_.lower[j];
      if (j != along_ && is_out) return false;
    }
    return true;
  }

  bool add_step(Index done, double budget) {
    std::vector<Run> runs;
    Indices sums;
    std::vector<std::pair<Index, Index>> targets;  // Each move's run, and its first sum there.
    found_.clear();
    for (Index i = 0; i < length(runs_); ++i) {
      const Run& run = runs_[i];
      const Index row = row_[run.state];
      if (row < 0) continue;
      for (Index cell = network_.row_start[row]; cell < network_.row_start[row + 1]; ++cell) {
        const Index to = network_.to[cell];
        const Index next = place(done, to);
        const Index gain = lattice_.values(along_, cell);
        const Index first =
            std::max(run.first + gain, lattice_.lower[along_] - most_(along_, next));
        const Index last = std::min(run.last + gain, lattice_.upper[along_] - least_(along_, next));
        if (first > last || least_(0, next) == kNoWay ||
            !can_end_within_bounds(&sums_[i * size_], cell, next))
          continue;
        const Index key = run.key + strides_.dot(lattice_.values.col(cell));
        const auto [entry, is_new] = found_.try_emplace(key + to, length(runs));
        if (is_new) {
          runs.push_back({to, key, first, last, 0});
          for (Index j = 0; j < size_; ++j)
            sums.push_back(sums_[i * size_ + j] + lattice_.values(j, cell));
        }
        Run& target = runs[entry->second];
        target.first = std::min(target.first, first);
        target.last = std::max(target.last, last);
        targets.emplace_back(entry->second, first);
        result_.moves_.push_back({narrow(cell), narrow(run.offset + first - gain - run.first), 0,
                                  narrow(last - first + 1)});
        result_.work_ += kMoveOverhead + static_cast<double>(last - first + 1);
      }
      if (result_.work_ > budget) return false;
    }
    Index size = 0;
    for (Run& run : runs) run.offset = std::exchange(size, size + run.last - run.first + 1);
    auto move = result_.moves_.end() - length(targets);
    for (const auto& [run, first] : targets) {
      (move++)->target = narrow(runs[run].offset + first - runs[run].first);
    }
    result_.steps_.push_back({length(result_.moves_), size});
    result_.widest_ = std::max(result_.widest_, size);
    result_.work_ += static_cast<double>(size);
    runs_ = std::move(runs);
    sums_ = std::move(sums);
    return result_.work_ <= budget;
  }

  // The budget keeps every position small.
  static std::int32_t narrow(Index value) { return static_cast<std::int32_t>(value); }

  const Network& network_;
  const PathLattice& lattice_;
  Index size_;
  Indices row_;  // By state.
  std::vector<Path> sequences_;
  WholeMatrix least_;
  WholeMatrix most_;
  WholeVector reach_;
  WholeVector strides_;
  Index along_ = 0;
  std::vector<Run> runs_;
  Indices sums_;  // Those of each run in turn.
  std::unordered_map<Index, Index> found_;
  PathSums result_;
};

std::optional<PathSums> PathSums::lay_out(const Network& network, const PathLattice& lattice,
                                          const std::vector<Path>& paths, double budget) {
  double steps = 0;
  for (const Path& path : paths) steps += path.count * static_cast<double>(path.steps);
  const Index each = std::max(network.cells(), network.nodes * lattice.values.rows());
  if (kMoveOverhead * steps * static_cast<double>(each) > budget) return {};
  return Builder(network, lattice, paths).run(std::llrint(steps), budget);
}

template <typename Add>
Vector PathSums::forward(double zero, double one, Add add) const {
  Vector now(widest_);
  Vector next(widest_);
  now[0] = one;
  Index i = 0;
  for (const Step& step : steps_) {
    next.head(step.size).setConstant(zero);
    for (; i < step.end_move; ++i) {
      const Move& move = moves_[i];
      add(move.cell, now.segment(move.source, move.size), next.segment(move.target, move.size));
    }
    now.swap(next);
  }
  return now.head(steps_.back().size);
}

double PathSums::log_probability(const Vector& log_p) const {
  if (steps_.back().size == 0) return -kInfinity;
  Vector p = log_p.head(cells_);
  for (Index cell = 0; cell < cells_; ++cell) p[cell] = std::exp(p[cell]);
  const double one = std::ldexp(1.0, kHeadroom);
  const auto add = [&](Index cell, auto source, auto target) {
    fill(source.size(), target.data(),
         [factor = p[cell], from = source.data(), to = target.data()](std::size_t i) {
           return to[i] + factor * from[i];
         });
  };
  const double plain = std::log(forward(0, one, add).sum() / one);
  if (plain > kLeastSafeLog) return plain;

  const Vector logs = forward(-kInfinity, 0, [&](Index cell, auto source, auto target) {
    for (Index i = 0; i < source.size(); ++i) {
      target[i] = log_sum(target[i], source[i] + log_p[cell]);
    }
  });
  return logs.maxCoeff() == -kInfinity ? -kInfinity
                                       : kernel().log_sum_exp(logs.data(), logs.size());
}

}  // namespace sanov
