#include "rule.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sanov {
namespace {

// A panel of no more counts than this has a node at each. Rounded nodes would not differ in fewer.
constexpr double kListedCounts = 96;

// A panel with an error this many times too large is split in four, which saves a round.
constexpr double kFarTooLarge = 1e5;

// Errors below this share of the worst wait for a later round, as the integrand may yet move.
constexpr double kDeferred = 1e-7;

// As a number of pieces: close in on the end of the range.
constexpr int kTowardsEnd = -1;

}  // namespace

Rule::Rule(Panels panels, int level) : panels_(std::move(panels)), level_(level) { lay(); }

bool Rule::is_open(Side side) const {
  return std::isinf(panels_.range()[side]) && std::isinf(limits_[side]);
}

void Rule::lay() {
  pieces_.clear();
  points_.clear();
  weights_.clear();
  const int parts = 1 << level_;
  auto next = moving_.begin();
  for (std::size_t index = 0; index < panels_.list().size(); ++index) {
    const Panel& panel = panels_.list()[index];
    double from = std::max(panel.from, limits_.lower);
    for (const double last = std::min(panel.to, limits_.upper); from < last;) {
      while (next != moving_.end() && *next <= from) ++next;
      const Panel whole{from, next != moving_.end() ? std::min(*next, last) : last, panel.pivot};
      for (int part = 1; part <= parts; ++part) {
        const double to = part == parts ? whole.to : panels_.snap(whole.at(1.0 * part / parts));
        if (to > from) lay_piece({std::exchange(from, to), to, panel.pivot}, index);
      }
    }
  }
}

void Rule::lay_piece(const Panel& place, std::size_t panel) {
  Piece& piece = pieces_.emplace_back(Piece{place, panel, points_.size(), &PanelRule::gauss(), {}});
  const double width = place.to - place.from;
  if (panels_.is_whole() && width <= kListedCounts) {
    piece.rule = nullptr;
    for (int i = 0; i < width; ++i) points_.push_back(place.from + 0.5 + i);
    weights_.resize(points_.size(), 1);
    return;
  }
  const double nearest =
      std::min(std::abs(place.from - place.pivot), std::abs(place.to - place.pivot));
  if (panels_.is_whole() && !(nearest >= kDenseCounts)) {
    piece.place = {place.from, place.to};
    piece.kept = std::make_shared<PanelRule>(PanelRule::on_counts(width));
    piece.rule = piece.kept.get();
  }
  const bool is_linear = piece.place.is_linear();
  const double log_ratio = is_linear ? 0 : place.log_ratio();
  for (std::size_t i = 0; i < kPanelSize; ++i) {
    const double x = piece.place.at(piece.rule->node(i));
    points_.push_back(panels_.is_whole() ? std::round(x) : x);
    weights_.push_back(piece.rule->weight(i) * (is_linear ? width : (x - place.pivot) * log_ratio));
  }
}

void Rule::set_level(int level) {
  if (std::exchange(level_, level) != level) lay();
}

bool Rule::resolve(const std::vector<double>& landmarks, double slack) {
  if (!panels_.resolve(landmarks, slack)) return false;
  lay();
  return true;
}

bool Rule::divide_at(std::vector<double> breaks, Interval limits) {
  for (double& x : breaks) x = panels_.snap(x);
  std::sort(breaks.begin(), breaks.end());
  for (const Side side : kSides) {
    if (std::isfinite(limits[side])) limits[side] = panels_.snap(limits[side]);
  }
  if (breaks == moving_ && limits.lower == limits_.lower && limits.upper == limits_.upper) {
    return false;
  }
  moving_ = std::move(breaks);
  limits_ = limits;
  for (const Side side : kSides) {
    while (std::isfinite(limits[side]) && outward(side) * (limits[side] - panels_.edge(side)) > 0 &&
           panels_.extend(side))
      continue;
  }
  lay();
  return true;
}

double Rule::error(const double* mass, double noise) {
  errors_.assign(panels_.list().size(), {0, true});
  for (const Piece& piece : pieces_) {
    if (piece.rule == nullptr) continue;
    // The nodes themselves are rounded, by a share of their spacing that grows as panels narrow.
    const Panel& place = piece.place;
    const double narrowest =
        place.is_linear() ? place.to - place.from
                          : std::min({std::abs(place.from - place.pivot),
                                      std::abs(place.to - place.pivot), place.to - place.from});
    const double size = std::min(std::abs(place.from), std::abs(place.to));
    const double rounding = 16 * std::numeric_limits<double>::epsilon() * size / narrowest;
    const PanelRule::Error error = piece.rule->error(mass + piece.first, noise + rounding);
    errors_[piece.panel].size += error.size;
    errors_[piece.panel].is_smooth &= error.is_smooth;
  }
  double total = 0;
  for (const Side side : kSides) {
    const bool is_lower = side == Side::kLower;
    // The caller knows the mass of such a panel in other ways, or must do without.
    if (panels_.is_closed_in(side)) (is_lower ? errors_.front() : errors_.back()) = {0, true};
    beyond_[side] = 0;
    if (!is_open(side) || points_.empty()) continue;
    // As if the last node's density held for one more panel.
    const std::size_t node = is_lower ? 0 : points_.size() - 1;
    const Panel& panel = is_lower ? panels_.list().front() : panels_.list().back();
    beyond_[side] = mass[node] / weights_[node] * panel.width_at(points_[node]);
    total += beyond_[side];
  }
  for (const PanelRule::Error& error : errors_) total += error.size;
  return total;
}

bool Rule::refine(double tolerance) {
  double worst = std::max(beyond_.lower, beyond_.upper);
  for (const PanelRule::Error& error : errors_) worst = std::max(worst, error.size);
  const double allowed =
      std::max(tolerance / static_cast<double>(errors_.size() + 2), kDeferred * worst);
  std::vector<int> pieces(errors_.size(), 1);
  for (std::size_t i = 0; i < errors_.size(); ++i) {
    if (errors_[i].size <= allowed) continue;
    const Panel& panel = panels_.list()[i];
    const bool at_end = panel.from == panels_.range().lower || panel.to == panels_.range().upper;
    const bool is_far_off = !errors_[i].is_smooth || errors_[i].size > kFarTooLarge * allowed;
    pieces[i] =
        at_end && !errors_[i].is_smooth && errors_.size() > 1 ? kTowardsEnd : (is_far_off ? 3 : 2);
  }
  std::vector<Side> extended;
  for (const Side side : kSides) {
    if (beyond_[side] > allowed) extended.push_back(side);
  }
  return split_all(pieces, extended);
}

const Rule::Piece& Rule::piece_of(std::size_t node) const {
  const auto starts_after = [](std::size_t i, const Piece& piece) { return i < piece.first; };
  return *(std::upper_bound(pieces_.begin(), pieces_.end(), node, starts_after) - 1);
}

bool Rule::split_around(const std::vector<std::size_t>& nodes) {
  std::vector<int> pieces(panels_.list().size(), 1);
  for (const std::size_t node : nodes) {
    if (piece_of(node).rule != nullptr) pieces[piece_of(node).panel] = 3;
  }
  return split_all(pieces, {});
}

bool Rule::refine_around(const std::vector<std::size_t>& nodes) {
  std::vector<int> pieces(panels_.list().size(), 1);
  std::vector<Side> extended;
  for (const std::size_t node : nodes) {
    const Piece& piece = piece_of(node);
    if (piece.rule != nullptr && pieces[piece.panel] == 1) pieces[piece.panel] = 4;
    if (node > 0 && node + 1 < points_.size()) continue;
    const Side side = node == 0 ? Side::kLower : Side::kUpper;
    if (is_open(side)) {
      extended.push_back(side);
    } else if (pieces.size() > 1 && piece.rule != nullptr && std::isinf(limits_[side])) {
      pieces[piece.panel] = kTowardsEnd;
    }
  }
  return split_all(pieces, extended);
}

// From the last panel to the first, so that the places of those to come do not change.
bool Rule::split_all(const std::vector<int>& pieces, const std::vector<Side>& extended) {
  bool changed = false;
  for (std::size_t i = pieces.size(); i-- > 0;) {
    if (pieces[i] == kTowardsEnd) {
      changed |= panels_.close_in(i == 0 ? Side::kLower : Side::kUpper) || panels_.split(i, 2);
    } else if (pieces[i] > 1) {
      changed |= panels_.split(i, pieces[i]);
    }
  }
  for (const Side side : extended) changed |= panels_.extend(side);
  if (changed) lay();
  return changed;
}

}  // namespace sanov
