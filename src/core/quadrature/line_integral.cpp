// The rounds of an integral. Its sums and their errors are in line_weights.cpp.
#include "line_integral.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "../family/special.h"
#include "scan.h"

namespace sanov {
namespace {

constexpr int kMostRounds = 1000;
constexpr std::size_t kMostPieces = 4000;

// Below this error, rounds that neither halve nor double it are taken to have met the rounding
// errors of the user's formula.
constexpr double kMayBeRounding = 1e-6;
constexpr double kWithinPanels = 0.99;
constexpr int kMostStalls = 2;

// A kink is located this much more precisely than the tolerance.
constexpr double kKinkPrecision = 0.01;

}  // namespace

LineIntegral::LineIntegral(const Line& line, LineStart start)
    : line_(line), segments_(std::move(start.segments)), patience_(start.patience) {
  for (double x : start.probes) {
    if (line.is_whole) x = std::round(x);
    const bool is_end = line.is_whole && (x == line.range.lower || x == line.range.upper);
    if (std::abs(x) < kFarOut && (is_end || line.range.holds(x))) probes_.push_back(x);
  }
  if (!segments_ && probes_.empty()) segments_.emplace(line.range, line.is_whole, probes_);
  segments_ ? want_nodes(probes_) : want(probes_);
}

void LineIntegral::want(std::vector<double> points) {
  if (!std::is_sorted(points.begin(), points.end())) std::sort(points.begin(), points.end());
  wanted_.clear();
  std::set_difference(points.begin(), std::unique(points.begin(), points.end()), points_.begin(),
                      points_.end(), std::back_inserter(wanted_));
}

// With the ends of each piece, beside which a jump could hide from the nodes.
void LineIntegral::want_nodes(std::vector<double> others) {
  for (const Segments::Piece& piece : segments_->pieces()) {
    if (piece.rule == nullptr) continue;
    for (const Side side : kSides) {
      others.push_back(inside(piece)[side]);
      const std::vector<double> beside = remainder_points(piece, side);
      others.insert(others.end(), beside.begin(), beside.end());
    }
  }
  std::sort(others.begin(), others.end());
  std::vector<double> points(others.size() + segments_->points().size());
  std::merge(others.begin(), others.end(), segments_->points().begin(), segments_->points().end(),
             points.begin());
  want(std::move(points));
}

// The outermost points of a piece at which the function may be evaluated.
Interval LineIntegral::inside(const Segments::Piece& piece) const {
  const Panel& place = piece.place;
  if (line_.is_whole) return {std::ceil(place.from), std::floor(place.to)};
  Interval limits = segments_->interior(piece.segment);
  for (const Side side : kSides) {
    const bool is_end = (side == Side::kLower ? place.from : place.to) == line_.range[side];
    const double step = is_end ? line_.tolerance * (place.to - place.from) : 0;
    if (std::isfinite(limits[side])) {
      limits[side] = std::nextafter(limits[side] - outward(side) * step, -outward(side) * kEndless);
    }
  }
  return {std::max(place.from, limits.lower), std::min(place.to, limits.upper)};
}

double LineIntegral::log_value(double x) const {
  return values_[std::lower_bound(points_.begin(), points_.end(), x) - points_.begin()];
}

void LineIntegral::supply(const double* log_values) {
  std::size_t old = points_.size();
  std::size_t fresh = wanted_.size();
  points_.resize(old + fresh);
  values_.resize(old + fresh);
  while (fresh > 0) {
    const std::size_t to = old + fresh - 1;
    const bool is_old = old > 0 && points_[old - 1] > wanted_[fresh - 1];
    points_[to] = is_old ? points_[--old] : wanted_[--fresh];
    values_[to] = is_old ? values_[old] : log_values[fresh];
    has_met_no_number_ |= !(values_[to] < kEndless);
  }
  wanted_.clear();
  while (!is_done_ && wanted_.empty()) step();
}

void LineIntegral::step() {
  if (!segments_) {
    segments_.emplace(line_.range, line_.is_whole, scanned_landmarks(points_, values_));
    return want_nodes();
  }
  if (!searches_.empty()) return search();
  weigh();
  to_resolve_.clear();
  const bool is_met = error_ - remainder_error_ <= line_.tolerance || has_stalled();
  const std::vector<Surprise> found = is_met ? surprises() : std::vector<Surprise>();
  for (const auto& [stretch, piece] : found) {
    to_resolve_.push_back(stretch);
    if (piece != nullptr) begin_search(*piece);
  }
  if (!found.empty()) error_ = std::max(error_, 1.0);
  is_abandoned_ = rounds_ == 0 && (log_total_ == -kEndless ? 1 : error_) > patience_;
  is_done_ = (is_met && found.empty()) || is_abandoned_ || ++rounds_ > kMostRounds ||
             segments_->pieces().size() > kMostPieces;
  if (is_done_) return;
  if (!is_met) plan_searches();
  searches_.empty() ? improve() : search();
}

// Only the error within the panels can be due to rounding.
bool LineIntegral::has_stalled() {
  const double error = error_ - remainder_error_;
  const double last = std::exchange(last_error_, error);
  double within = 0;
  if (error < kMayBeRounding && error > last / 2 && error < 2 * last) {
    for (const Segments::Piece& piece : segments_->pieces()) {
      if (piece.rule != nullptr) within += piece.rule->error(&shares_[piece.first], noise_).size;
    }
  }
  stalls_ = within > kWithinPanels * error ? stalls_ + 1 : 0;
  return stalls_ >= kMostStalls;
}

void LineIntegral::plan_searches() {
  for (const Segments::Piece& piece : segments_->pieces()) {
    if (piece.rule == nullptr || piece.closed) continue;
    const PanelRule::Error error = piece.rule->error(&shares_[piece.first], noise_);
    if (!error.is_smooth && error.size > line_.tolerance) begin_search(piece);
  }
}

// Long panels of counts need none: a few splits give every count near a jump its own node.
void LineIntegral::begin_search(const Segments::Piece& piece) {
  Interval limits = segments_->interior(piece.segment);
  const Interval own = inside(piece);
  if (line_.is_whole || !(own.lower < own.upper)) return;
  if (piece.place.from <= limits.lower) limits.lower = own.lower;
  if (piece.place.to >= limits.upper) limits.upper = own.upper;
  searches_.emplace_back(piece.place, limits, line_.sections,
                         log_total_ + std::log(kKinkPrecision * line_.tolerance));
}

void LineIntegral::search() {
  std::vector<double> points;
  for (const KinkSearch& search : searches_) {
    if (search.state() != KinkSearch::State::kSearching) continue;
    points.insert(points.end(), search.points().begin(), search.points().end());
  }
  if (points.empty()) return improve();
  want(std::move(points));
  if (!wanted_.empty()) return;
  for (KinkSearch& search : searches_) {
    if (search.state() != KinkSearch::State::kSearching) continue;
    std::vector<double> values;
    for (const double x : search.points()) values.push_back(log_value(x));
    search.narrow(std::move(values));
  }
}

// A kink that was found may explain all else, so the panels are judged again before any is split.
void LineIntegral::improve() {
  bool is_divided = false;
  for (const KinkSearch& search : std::exchange(searches_, {})) {
    if (search.state() == KinkSearch::State::kPeak) to_resolve_.push_back(search.bracket());
    if (search.state() == KinkSearch::State::kKink) {
      is_divided |= segments_->divide_at(search.kink(probes_));
    }
  }
  bool changed = is_divided;
  if (is_divided) {
    last_error_ = kEndless;
  } else {
    changed = segments_->refine(line_.tolerance);
    for (const Interval& stretch : to_resolve_) changed |= segments_->resolve(stretch);
  }
  is_done_ = !changed;
  if (changed) want_nodes();
}

}  // namespace sanov
