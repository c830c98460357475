#include "node_problem.h"

#include <algorithm>
#include <cmath>

#include "../kernel/orthogonal.h"
#include "../projection/saddlepoint.h"
#include "../projection/totals.h"

namespace sanov {
namespace {

// With fewer observations, the others' sums are no nearer to Gaussian than the whole sample's.
constexpr double kFewestForExtremes = 10;

// Observations become lone gradually between these shares of a sum, so that no node decides it.
constexpr double kSharedUpTo = 0.42;
constexpr double kLoneFrom = 0.52;

// The lattice of a statistic on the counts is read from this many around the data.
constexpr int kLatticeProbes = 48;

// Values this many times a mean's distance from its least value make that look like rounding error.
constexpr double kDwarfing = 1e12;

// Sums are added up exactly only over so many counts. The statistic must show among some more that
// the rest do not matter.
constexpr Index kCountsListed = 300;
constexpr int kCountsProbed = 400;
constexpr Index kCountsInPanel = 64;

// Less than this share of a component's length is no reason to prefer it to a later one.
constexpr double kClearlyNew = 1e-7;

Matrix values_at(const Sums& sums, const Nodes& nodes) {
  Matrix h(nodes.size(), sums.statistic.size);
  if (h.size() > 0) sums.statistic.values(nodes.points(), nodes.size(), false, h.data());
  return h;
}

Vector as_vector(const std::vector<double>& values) {
  return VectorView(values.data(), length(values));
}

bool is_share(const double* values, Index size) {
  return std::all_of(values, values + size,
                     [](double y) { return y == 0 || y == 1 || std::isnan(y); });
}

// From runs of counts around the centre, and wherever the nodes show the statistic to move.
Matrix count_steps(const Sums& sums, const Nodes& nodes, Place place) {
  std::vector<double> x = nodes.points();
  const double first = std::max(std::round(place.centre) - kLatticeProbes / 2.0, x.front());
  for (int i = 0; i < kLatticeProbes && first + i <= nodes.points().back(); ++i)
    x.push_back(first + i);
  std::sort(x.begin(), x.end());
  x.erase(std::unique(x.begin(), x.end()), x.end());
  const std::vector<double> all = sums.values_at(x);
  const MatrixView values(all.data(), length(x), static_cast<Index>(sums.statistic.size));
  Matrix near(values.rows(), values.cols());
  Index rows = 0;
  for (Index i = 0; i < values.rows(); ++i) {
    const bool is_near = std::abs(x[i] - place.centre) < 1e3 * (place.scale + kLatticeProbes);
    if (is_near && values.row(i).allFinite()) near.row(rows++) = values.row(i);
  }
  if (rows < 2) return Matrix::Identity(values.cols(), values.cols());
  return lattice_steps(near.topRows(rows));
}

// Calls `visit(column, sign, least, spare)` for each bound on a mean: sign * h is at least `least`
// on the allowed cells, and its mean is at most `spare` more.
template <typename Visit>
void for_each_bound(const Problem& problem, Visit visit) {
  for (Index j = 0; j < problem.h.cols(); ++j) {
    for (const double sign : {-1, 1}) {
      double least = kInfinity;
      for (Index i = 0; i < problem.h.rows(); ++i) {
        if (problem.allowed[i] != 0) least = std::min(least, sign * problem.h(i, j));
      }
      const double spare = sign * (sign > 0 ? problem.upper[j] : problem.lower[j]) - least;
      if (spare > 0 && spare < kInfinity) visit(j, sign, least, spare);
    }
  }
}

}  // namespace

Events events_of(const Sums& sums) {
  return events_of(as_vector(sums.lower), as_vector(sums.upper), sums.are_events, sums.variance);
}

bool list_counts(Sums& sums, const Support& support, Monitor& monitor) {
  if (!support.is_whole || !std::isfinite(support.lower) || sums.is_discounted) return false;
  std::vector<double> x;
  for (int i = 0; i < kCountsProbed && support.lower + i <= support.upper; ++i)
    x.push_back(support.lower + i);
  const std::vector<double> values = sums.values_at(x, true);
  const MatrixView h(values.data(), length(x), static_cast<Index>(sums.statistic.size));
  if (!h.allFinite()) return false;
  Problem problem(Network::independent(h.rows()), h, as_vector(sums.lower), as_vector(sums.upper),
                  sums.n, {}, Mask(h.rows(), 1));
  problem.events = events_of(sums);
  problem.is_interior = true;
  const Face face = find_face(problem, problem.allowed, monitor);
  const std::optional<Totals> totals =
      face.status == Status::kInfeasible ? std::nullopt : Totals::of(face, problem);
  if (!totals) return false;
  const Index last = face.cells[totals->last_change(face.size())];
  if (last > kCountsListed && x.back() < support.upper) return false;
  for (Index count = 0; count <= last; count += kCountsInPanel)
    sums.statistic.breaks.push_back(x[std::min(count + kCountsInPanel, last)] + 0.5);
  return true;
}

Space space_of(const Support& support) {
  if (!support.points.empty()) return Space::kPoints;
  return support.is_whole ? Space::kCounts : Space::kLine;
}

bool NodeSums::has_free_extreme() const {
  // The gates of order figures, which have some blur, are no sums of their own.
  const bool is_single = (events.blur.array() == 0).count() == 1 && !events.is_spread;
  const bool has_tails = space == Space::kCounts || (steps.diagonal().array() == 0).any();
  return (space == Space::kLine || space == Space::kCounts) && has_tails && !is_discounted &&
         !events.is_countable && !has_known_extremes && n >= (is_single ? 2 : kFewestForExtremes);
}

NodeSums node_sums(const Sums& sums, Space space, const Nodes& nodes, Place place) {
  NodeSums result{sums, space, {}, events_of(sums)};
  if (space == Space::kCounts) result.steps = count_steps(sums, nodes, place);
  if (!result.is_dense()) return result;
  const Matrix h = values_at(sums, nodes);
  result.steps.setZero(h.cols(), h.cols());
  for (Index j = 0; j < h.cols(); ++j) result.steps(j, j) = is_share(&h(0, j), h.rows()) ? 1 : 0;
  return result;
}

NodeProblem::NodeProblem(const NodeSums& sums, const Nodes& nodes)
    : h_(values_at(sums, nodes)),
      problem_(Network::independent(h_.rows()), {h_.data(), h_.rows(), h_.cols()},
               as_vector(sums.lower), as_vector(sums.upper), sums.n, {}, Mask(h_.rows(), 1)) {
  problem_.steps = sums.steps;
  problem_.events = sums.events;
  const Index unchecked = std::isfinite(h_.sum()) ? 0 : h_.rows();
  for (Index i = 0; i < unchecked; ++i) {
    if (h_.row(i).allFinite()) continue;
    problem_.allowed[i] = 0;
    h_.row(i).setZero();
  }
  if (sums.space != Space::kPoints) rule_out_dwarfing();
  if (sums.has_free_extreme()) mark_lone_cells();
}

// No sample could have such a value, and the minimising type has next to no mass there.
void NodeProblem::rule_out_dwarfing() {
  const double factor = kDwarfing * std::max(1e-6 * problem_.n, 1.0);
  for_each_bound(problem_, [&](Index j, double sign, double least, double spare) {
    for (Index i = 0; i < h_.rows(); ++i) {
      if (sign * h_(i, j) - least > factor * spare) problem_.allowed[i] = 0;
    }
  });
}

// An observation that takes up over half of what some sum has to spare leaves no room for a second.
// One of two observations always does, and the other makes up for it.
void NodeProblem::mark_lone_cells() {
  Vector& lone = problem_.extremes.lone;
  lone.setZero(h_.rows());
  for_each_bound(problem_, [&](Index j, double sign, double least, double spare) {
    if (problem_.n <= 2 || is_share(&h_(0, j), h_.rows())) return;
    for (Index i = 0; i < h_.rows(); ++i) {
      const double taken = (sign * h_(i, j) - least) / (problem_.n * spare);
      lone[i] = std::max(lone[i], std::min((taken - kSharedUpTo) / (kLoneFrom - kSharedUpTo), 1.0));
    }
  });
  Index& first_share = problem_.extremes.first_share;
  first_share = h_.cols();
  while (first_share > 0 && is_share(&h_(0, first_share - 1), h_.rows())) --first_share;
  for (Index i = 0; i < h_.rows(); ++i) {
    bool is_known = false;
    for (Index j = first_share; j < h_.cols(); ++j) {
      is_known |= h_(i, j) == 1 && std::round(problem_.n * problem_.lower[j]) == 1;
    }
    if (is_known) problem_.extremes.known.push_back(i);
  }
}

double NodeProblem::log_jacobian(const Face& face) const {
  Indices exact;
  for (Index j = 0; j < h_.cols(); ++j) {
    if (problem_.lower[j] == problem_.upper[j]) exact.push_back(j);
  }
  const Index rank = face.equalities() - 1;
  if (rank == 0 || rank >= length(exact)) return 0;
  Matrix all(face.size(), length(exact));
  for (Index i = 0; i < all.rows(); ++i) {
    for (Index j = 0; j < all.cols(); ++j) {
      all(i, j) = h_(face.cells[i], exact[j]) - problem_.lower[exact[j]];
    }
  }
  const Vector scales = row_scales(all);
  const Vector first = log_novelties(all, scales, kClearlyNew);
  const auto is_kept = first.array() > -kInfinity;
  if (is_kept.count() != rank) return 0;
  const Vector kept = log_novelties(face.features.block(0, 1, face.size(), rank), scales, 0);
  return kept.sum() - is_kept.select(first, 0).sum();
}

Vector log_novelties(Matrix values, const Vector& row_scales, double negligible) {
  const Vector constant = row_scales.normalized();
  Vector novelties(values.cols());
  for (Index j = 0; j < values.cols(); ++j) {
    auto column = values.col(j);
    column.array() *= row_scales.array();
    const double unit = std::max(column.cwiseAbs().maxCoeff(), 1e-300);
    column /= unit;
    const double before = column.norm();
    remove_overlap(constant, column);
    remove_overlap(values.leftCols(j), column);
    const double left = column.norm();
    const bool is_new = left > negligible * before;
    column *= is_new ? 1 / left : 0;
    novelties[j] = is_new ? std::log(left) + std::log(unit) : -kInfinity;
  }
  return novelties;
}

}  // namespace sanov
