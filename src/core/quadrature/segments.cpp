#include "segments.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sanov {
namespace {

// A segment must span this many times the spacing of doubles, for its nodes to differ.
constexpr double kFewestDoubles = 1000;

// Nearer to an end than this share of its size, rounding spoils the nodes of any panel but those
// that the rule lays when it closes in.
constexpr double kNearEnd = 1e-5;

Rule rule_for(Interval range, bool is_whole, std::vector<double> landmarks) {
  for (const Side side : kSides) {
    if (is_whole || std::isinf(range[side]) || landmarks.empty()) continue;
    const double margin =
        kNearEnd * std::min(std::abs(range[side]), landmarks.back() - landmarks.front());
    for (double& x : landmarks) x = std::abs(x - range[side]) < margin ? range[side] : x;
  }
  Panels panels(range, is_whole);
  panels.resolve(landmarks, 1);
  return Rule(std::move(panels));
}

}  // namespace

Segments::Segments(Interval range, bool is_whole, const std::vector<double>& landmarks)
    : rules_{rule_for(range, is_whole, landmarks)} {
  gather(true);
}

bool Segments::gather(bool changed) {
  if (!changed) return false;
  for (const Side side : kSides) {
    // What lies farther out is left to the caller, and must not hold up the other panels.
    Rule& rule = side == Side::kLower ? rules_.front() : rules_.back();
    if (!is_spent(side)) continue;
    Interval limits;
    for (const Side own : kSides) {
      if (std::abs(rule.panels().edge(own)) > kFarOut) limits[own] = rule.panels().edge(own);
    }
    rule.divide_at({}, limits);
  }
  pieces_.clear();
  points_.clear();
  weights_.clear();
  for (std::size_t segment = 0; segment < rules_.size(); ++segment) {
    const Rule& rule = rules_[segment];
    const std::vector<Rule::Piece>& own = rule.pieces();
    for (std::size_t i = 0; i < own.size(); ++i) {
      const std::size_t end = i + 1 < own.size() ? own[i + 1].first : rule.points().size();
      pieces_.push_back({own[i].place, own[i].rule, points_.size() + own[i].first,
                         end - own[i].first, segment, std::nullopt});
      if (own[i].rule == nullptr) pieces_.back().place = {own[i].place.from, own[i].place.to};
      if (i == 0 && rule.panels().is_closed_in(Side::kLower)) pieces_.back().closed = Side::kLower;
    }
    if (rule.panels().is_closed_in(Side::kUpper)) pieces_.back().closed = Side::kUpper;
    points_.insert(points_.end(), rule.points().begin(), rule.points().end());
    weights_.insert(weights_.end(), rule.weights().begin(), rule.weights().end());
  }
  return true;
}

std::vector<double> Segments::breaks() const {
  std::vector<double> breaks{pieces_.front().place.from};
  for (const Piece& piece : pieces_) breaks.push_back(piece.place.to);
  return breaks;
}

Interval Segments::interior(std::size_t segment) const {
  Interval interior = range(segment);
  if (segment > 0) interior.lower += 2 * kinks_[segment - 1].radius;
  if (segment < kinks_.size()) interior.upper -= 2 * kinks_[segment].radius;
  return interior;
}

bool Segments::is_spent(Side side) const {
  const Panels& panels = (side == Side::kLower ? rules_.front() : rules_.back()).panels();
  return std::isinf(panels.range()[side]) && outward(side) * panels.edge(side) > kFarOut;
}

std::size_t Segments::segment_of(double x) const {
  const auto is_before = [](const Kink& kink, double place) { return kink.x < place; };
  return std::lower_bound(kinks_.begin(), kinks_.end(), x, is_before) - kinks_.begin();
}

bool Segments::divide_at(Kink kink) {
  const std::size_t segment = segment_of(kink.x);
  const double margin =
      4 * kink.radius + kFewestDoubles * std::numeric_limits<double>::epsilon() * std::abs(kink.x);
  if (!interior(segment).holds(kink.x - margin) || !interior(segment).holds(kink.x + margin)) {
    return false;
  }
  const Interval whole = range(segment);
  const std::vector<double> landmarks = breaks();
  const auto offset = static_cast<std::ptrdiff_t>(segment);
  rules_[segment] = rule_for({kink.x, whole.upper}, false, landmarks);
  rules_.insert(rules_.begin() + offset, rule_for({whole.lower, kink.x}, false, landmarks));
  kinks_.insert(kinks_.begin() + offset, kink);
  return gather(true);
}

bool Segments::resolve(Interval stretch) {
  Rule& rule = rules_[segment_of((stretch.lower + stretch.upper) / 2)];
  return gather(rule.resolve({stretch.lower, stretch.upper}, 2));
}

void Segments::set_level(int level) {
  for (Rule& rule : rules_) rule = Rule(rule.panels(), level);
  gather(true);
}

double Segments::error(const double* mass, double noise) {
  double total = 0;
  for (Rule& rule : rules_) {
    total += rule.error(mass, noise);
    mass += rule.points().size();
  }
  return total;
}

bool Segments::refine(double tolerance) {
  bool changed = false;
  for (Rule& rule : rules_) changed |= rule.refine(tolerance / static_cast<double>(rules_.size()));
  return gather(changed);
}

bool Segments::refine_around(const std::vector<std::size_t>& nodes) {
  bool changed = false;
  std::size_t first = 0;
  for (Rule& rule : rules_) {
    const std::size_t end = first + rule.points().size();
    std::vector<std::size_t> own;
    for (const std::size_t node : nodes) {
      if (node >= first && node < end) own.push_back(node - first);
    }
    changed |= !own.empty() && rule.refine_around(own);
    first = end;
  }
  return gather(changed);
}

}  // namespace sanov
