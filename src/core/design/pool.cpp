#include "pool.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "../family/special.h"
#include "columns.h"

namespace sanov::design {
namespace {

// How many points stand for the data that the prior predicts.
constexpr Size kPredictedCells = 5000;
constexpr Size kPredictedPoints = 320;
constexpr Size kPointsPerComponent = 16;

// A chain need not start where it settles, so every possible cell has this share of an even weight.
constexpr double kLeastWeight = 1e-9;

// A chain's differences show exactly in all the steps between this many states.
constexpr Size kProbedStates = 20;

// Densities are evaluated at about this many points at once, since each call of R is slow.
constexpr Size kBatch = 2048;

// A fit is easiest if the statistic grows as fast as the model's steepest log density. But one that
// spans more than kWidestSpan over the predicted data, as a steep Weibull's may, is huge for some
// parameter values and constant for others, and swamps its combinations. If there is any such,
// only mild ones are candidates.
constexpr double kWidestSpan = 1e18;
constexpr double kMildSpan = 1e6;

constexpr double kGoldenShare = 0.6180339887498949;

struct Sample {
  Sizes rows;
  Doubles mass;
};

// One row from each of `count` strata. Half the rows follow the mass and half its square root, so
// that the tails are seen too.
Sample thin(const Doubles& mass, Size count) {
  if (mass.size() <= count) return {sequence(mass.size()), mass};
  const double roots = sum(mass.size(), [&](Size i) { return std::sqrt(mass[i]); });
  const auto chance = [&](Size i) { return (mass[i] + std::sqrt(mass[i]) / roots) / 2; };
  Sample sample;
  Size row = 0;
  double covered = chance(0);
  for (Size stratum = 1; stratum <= count; ++stratum) {
    const auto end = static_cast<double>(stratum);
    const double place = (end - std::fmod(end * kGoldenShare, 1)) / static_cast<double>(count);
    while (covered < place && row + 1 < mass.size()) covered += chance(++row);
    sample.rows.push_back(row);
    sample.mass.push_back(mass[row] / chance(row) / static_cast<double>(count));
  }
  return sample;
}

Table centred(Table table, Doubles mass) {
  const double total = std::accumulate(mass.begin(), mass.end(), 0.0);
  for (double& share : mass) share /= total;
  return innovations({{}, mass, {}}, std::move(table));
}

bool is_finite(const Table& table, Size j) {
  return std::isfinite(dot(table.rows(), table.column(j), table.column(j)));
}

// From least to largest, or infinite for a column that is not finite.
Doubles column_spans(const Table& table) {
  Doubles spans(table.columns(), kEndless);
  for (Size j = 0; j < spans.size(); ++j) {
    const auto [least, most] = std::minmax_element(table.column(j), table.column(j) + table.rows());
    if (is_finite(table, j)) spans[j] = *most - *least;
  }
  return spans;
}

Table ratios_to_first(const Table& log_s) {
  Table ratios = log_s.take_columns(sequence(log_s.columns() - 1, 1));
  for (Size j = 0; j < ratios.columns(); ++j) {
    add_multiple(ratios.rows(), -1, log_s.column(0), ratios.column(j));
  }
  return ratios;
}

}  // namespace

Pool::Pool(const Members& members, Size size) : members_(members) {
  for (Size member = 0; member < members.weights.size(); ++member) {
    laws_.push_back(law_of(members, member, Detail::kRough));
    scores_.push_back(design::scores(members, member, laws_.back()));
  }
  if (laws_.size() > 1) members.is_finite ? tabulate_cells(size) : choose_anchors(size);
  if (spanning_.empty()) throw Failure{Failure::kNoDifference, 0};
}

void Pool::tabulate_cells(Size size) {
  const Size count = laws_.size();
  const Size cells = laws_[0].mass.size();
  const Table log_p = members_.log_densities(laws_[0].points, sequence(count));
  const double* const end = log_p.column(count);
  const bool has_zeros = std::find(log_p.column(0), end, -kEndless) != end;
  on_cells_ = Table(cells, (has_zeros ? 2 : 1) * (count - 1));
  Doubles mass(cells);
  Sizes possible;
  Sizes from;
  Sizes to;
  for (Size i = 0; i < cells; ++i) {
    const auto is_zero = [&](Size j) { return log_p(i, j) == -kEndless ? 1.0 : 0.0; };
    const auto finite = [&](Size j) { return log_p(i, j) == -kEndless ? 0 : log_p(i, j); };
    for (Size j = 1; j < count; ++j) {
      on_cells_(i, j - 1) = finite(j) - finite(0);
      if (has_zeros) on_cells_(i, count + j - 2) = is_zero(j) - is_zero(0);
    }
    if (sum(count, is_zero) == static_cast<double>(count)) continue;
    mass[i] = sum(count, [&](Size j) { return members_.weights[j] * laws_[j].mass[i]; }) +
              kLeastWeight / static_cast<double>(cells);
    possible.push_back(i);
    if (laws_[0].chain.states == 0) continue;
    from.push_back(laws_[0].chain.from[i]);
    to.push_back(laws_[0].chain.to[i]);
  }
  const Sample sample = thin(mass, kPredictedCells);
  predicted_ = centred(on_cells_.take_rows(sample.rows), sample.mass);
  spanning_ = independent_columns(on_cells_.take_rows(possible), from, to, size + 1);
}

void Pool::choose_anchors(Size size) {
  const Size variables = members_.variables;
  Doubles all;
  Doubles mass;
  for (Size member = 0; member < laws_.size(); ++member) {
    all.insert(all.end(), laws_[member].points.begin(), laws_[member].points.end());
    for (const double own : laws_[member].mass) mass.push_back(own * members_.weights[member]);
  }
  const Sample sample = thin(mass, kPredictedPoints + kPointsPerComponent * size);
  Doubles points;
  for (const Size row : sample.rows) {
    points.insert(points.end(), &all[row * variables], &all[row * variables] + variables);
  }
  // A density that vanishes anywhere does so at an extreme, so these show it in good time.
  const auto [least, most] = std::minmax_element(all.begin(), all.end());
  if (variables == 1) points.insert(points.end(), {*least, *most});
  Sizes from;
  Sizes to;
  if (laws_[0].chain.states > 0) {
    const Sizes probed = thin(mass, kProbedStates).rows;
    for (Size step = 0; step < probed.size() * probed.size(); ++step) {
      from.push_back(step / probed.size());
      to.push_back(step % probed.size());
      points.insert(points.end(), {all[2 * probed[to.back()]], all[2 * probed[from.back()]]});
    }
  }
  Sizes offered = sequence(laws_.size());
  offered.insert(offered.end(), members_.spares.begin(), members_.spares.end());
  const Table log_s = members_.log_densities(points, offered);
  const Doubles spans = column_spans(log_s);
  Sizes order = sequence(offered.size());
  std::stable_sort(order.begin(), order.end(), [&](Size a, Size b) { return spans[a] < spans[b]; });
  const auto count_below = [&](double bound) {
    return static_cast<Size>(
        std::count_if(spans.begin(), spans.end(), [=](double span) { return span < bound; }));
  };
  const Size finite = count_below(kEndless);
  if (finite < (members_.is_positive ? 2 : offered.size())) {
    throw Failure{Failure::kZeroDensity, offered[order[finite]]};
  }
  // The mild candidates will do, unless they have fewer dimensions than the design may have.
  const bool has_steep = count_below(kWidestSpan) < offered.size();
  const Size mild =
      has_steep ? std::min(std::max(count_below(kMildSpan), 2 * size + 1), finite) : finite;
  for (const Size count : {mild, finite}) {
    anchors_.clear();
    for (Size j = 0; j < count; ++j) anchors_.push_back(offered[order[j]]);
    const Table ratios = ratios_to_first(log_s.take_columns(order).take_columns(sequence(count)));
    const Table sampled = ratios.take_rows(sequence(sample.rows.size()));
    predicted_ = centred(sampled, sample.mass);
    spanning_ = independent_columns(
        from.empty() ? sampled : ratios.take_rows(sequence(from.size(), sample.rows.size())), from,
        to, size + 1);
    if (spanning_.size() > size || count == finite) break;
  }
}

Sizes Pool::anchors(const Sizes& candidates) const {
  Sizes members{anchors_[0]};
  for (const Size candidate : candidates) members.push_back(anchors_[candidate + 1]);
  return members;
}

Table Pool::values(const Doubles& points, const Sizes& candidates) const {
  if (members_.is_finite) return on_cells_.take_columns(candidates);
  const Sizes members = anchors(candidates);
  const Table log_s = members_.log_densities(points, members);
  for (Size j = 0; j < members.size(); ++j) {
    if (!is_finite(log_s, j)) throw Failure{Failure::kZeroDensity, members[j]};
  }
  return ratios_to_first(log_s);
}

void Pool::for_each_law(const Sizes& candidates, const Table& combinations,
                        const std::function<void(Size, const Table&)>& visit) const {
  const bool is_shared = members_.is_finite;
  for (Size first = 0, last = 0; first < laws_.size(); first = last) {
    Doubles points;
    for (; last < laws_.size() && points.size() < kBatch * members_.variables; ++last) {
      if (!is_shared)
        points.insert(points.end(), laws_[last].points.begin(), laws_[last].points.end());
    }
    const Table batch = values(points, candidates) * combinations;
    for (Size member = first, row = 0; member < last; row += laws_[member++].mass.size()) {
      members_.checkpoint();
      visit(member, is_shared ? batch : batch.take_rows(sequence(laws_[member].mass.size(), row)));
    }
  }
}

}  // namespace sanov::design
