#include "order_cells.h"

#include <algorithm>
#include <cmath>

namespace sanov {
namespace {

// In a smaller sample, quartiles of different types cannot be told from the other figures.
constexpr double kFewestForRules = 7;

// Halfway from a point to the next on that side.
double cut_beside(double point, Side side, const Support& support) {
  const double next = next_point(point, side, support);
  return std::isfinite(next) ? middle({std::min(point, next), std::max(point, next)}) : next;
}

Vector distinct_ranks(const std::vector<Ranks>& all) {
  std::vector<double> kept;
  for (const Ranks& ranks : all) {
    if (!ranks.repeats) kept.push_back(ranks.rank);
  }
  return VectorView(kept.data(), length(kept));
}

Gates gates_of(const OrderCells& cells, const std::vector<PlacedFigure>& figures) {
  Gates gates{Vector::Zero(cells.size() + 1), Vector::Ones(cells.size() + 1)};
  gates.upper[0] = 0;
  gates.lower[cells.size()] = 1;
  for (const PlacedFigure& figure : figures) {
    double at_least = figure.ranks.at_least;
    double at_most = figure.ranks.at_most;
    if (cells.is_dense && figure.is_point) {
      // No share fits on a point, so observations that lie on one may count on either side of it.
      bool has_min = false;
      bool has_max = false;
      for (const PlacedFigure& tied : figures) {
        if (!tied.is_point || tied.from != figure.from) continue;
        at_least = std::min({at_least, tied.ranks.at_least, tied.ranks.at_most});
        at_most = std::max({at_most, tied.ranks.at_least, tied.ranks.at_most});
        has_min = has_min || tied.share == 0;
        has_max = has_max || tied.share == 1;
      }
      if (has_max && !has_min) at_least = cells.n;
      if (has_min && !has_max) at_most = 0;
    }
    gates.lower[figure.to] = std::max(gates.lower[figure.to], at_least / cells.n);
    gates.upper[figure.from] = std::min(gates.upper[figure.from], at_most / cells.n);
  }
  return gates;
}

}  // namespace

OrderCells::OrderCells(const Summary& summary, const Support& support)
    : n(summary.n), is_dense(support.is_dense()), edges{-kInfinity, kInfinity} {
  const std::vector<Ranks> all = ranks_of(summary);
  const std::size_t count = all.size();
  std::vector<Interval> spans(count);
  figures.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    spans[i] = summary.order[i].value;
    if (!is_dense) {
      const Interval within = points_within(spans[i], support, summary.slack());
      figures[i].neighbours = {within.upper, within.lower};
      for (const Side side : kSides) spans[i][side] = cut_beside(within[side], side, support);
    }
  }
  // Figures that are out of order by rounding error are tied.
  for (std::size_t i = 1; i < count; ++i) {
    spans[i].lower = std::max(spans[i].lower, spans[i - 1].lower);
    spans[count - 1 - i].upper = std::min(spans[count - 1 - i].upper, spans[count - i].upper);
  }
  for (Interval& span : spans) {
    span.upper = std::max(span.upper, span.lower);
    edges.insert(edges.end(), {span.lower, span.upper});
  }
  std::sort(edges.begin(), edges.end());
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  for (const Interval& span : spans) {
    const auto [first, last] = std::equal_range(edges.begin(), edges.end(), span.lower);
    if (span.lower == span.upper && last - first == 1) edges.insert(first, span.lower);
  }
  for (std::size_t i = 0; i < count; ++i) {
    figures[i] = {summary.order[i].share,
                  all[i],
                  std::lower_bound(edges.begin(), edges.end(), spans[i].lower) - edges.begin(),
                  std::upper_bound(edges.begin(), edges.end(), spans[i].upper) - edges.begin() - 1,
                  spans[i].lower == spans[i].upper,
                  figures[i].neighbours};
  }

  ranks.push_back(distinct_ranks(all));
  const bool has_quartile = std::any_of(
      summary.order.begin(), summary.order.end(),
      [](const OrderFigure& figure) { return !figure.is_extreme() && figure.share != 0.5; });
  if (is_dense && summary.quantile_type == 0 && n >= kFewestForRules && has_quartile) {
    Summary typed = summary;
    for (const int type : {6, 7}) {
      typed.quantile_type = type;
      ranks.push_back(distinct_ranks(ranks_of(typed)));
    }
  }
}

Gates OrderCells::gates() const { return gates_of(*this, figures); }

Gates OrderCells::loose_gates() const {
  std::vector<PlacedFigure> loose = figures;
  for (PlacedFigure& figure : loose) {
    Ranks& counts = figure.ranks;
    if (is_dense && !figure.is_point && counts.at_least > counts.at_most) {
      counts.at_least = counts.at_most = figure.share == 1 ? counts.at_least : counts.at_most;
    }
  }
  return gates_of(*this, loose);
}

}  // namespace sanov
