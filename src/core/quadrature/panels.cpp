#include "panels.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "../family/special.h"

namespace sanov {
namespace {

constexpr double kFarthest = 1e300;
constexpr double kNearest = 1e-290;

// A panel's nodes must differ in double precision.
constexpr double kNarrowest = 4e-15;

// Nearer to an end than this share of its size, rounding spoils a node's distance from it.
constexpr double kNearestToEnd = 1e-9;

// A panel this many times as wide as its neighbour could miss the mass that spills into it.
constexpr double kSteepest = 3;

// The log ratio of a first logarithmic panel. Those beyond it may be as long as all before them.
constexpr double kFirstLogRatio = 5;

// Sums over counts have linear rules, so their panels stay short until counts are as good as dense.
constexpr double kCountLogRatio = 1.4;

}  // namespace

double Panel::log_ratio() const {
  const double ratio = (to - from) / (from - pivot);
  return std::abs(ratio) < 0.5 ? std::log1p(ratio)
                               : std::log(std::abs(to - pivot)) - std::log(std::abs(from - pivot));
}

double Panel::at(double share) const {
  if (is_linear()) return from + share * (to - from);
  // Measured from the end nearer to the pivot, where the digits are needed.
  return pivot < from ? from + (from - pivot) * std::expm1(share * log_ratio())
                      : to + (to - pivot) * std::expm1((share - 1) * log_ratio());
}

double Panel::share_at(double x) const {
  return is_linear() ? (x - from) / (to - from) : Panel{from, x, pivot}.log_ratio() / log_ratio();
}

double Panel::width_at(double x) const {
  return is_linear() ? to - from : (x - pivot) * log_ratio();
}

Panels::Panels(Interval range, bool is_whole) : range_(range), is_whole_(is_whole) {
  if (is_whole) range_ = {std::ceil(range.lower) - 0.5, std::floor(range.upper) + 0.5};
}

double Panels::edge(Side side) const {
  return side == Side::kLower ? panels_.front().from : panels_.back().to;
}

double Panels::snap(double x) const {
  x = std::clamp(x, -kFarthest, kFarthest);
  return std::clamp(is_whole_ ? std::floor(x) + 0.5 : x, range_.lower, range_.upper);
}

std::size_t Panels::find(double x) const {
  const auto ends_before = [](const Panel& panel, double place) { return panel.to < place; };
  return std::lower_bound(panels_.begin(), panels_.end() - 1, x, ends_before) - panels_.begin();
}

bool Panels::can_break(const Panel& panel, double x) const {
  const double least = is_whole_ ? 0.5 : kNarrowest * std::abs(x) + kNearest;
  return x - panel.from > least && panel.to - x > least;
}

bool Panels::resolve(const std::vector<double>& landmarks, double slack) {
  std::vector<double> breaks;
  for (std::size_t i = 1; i < landmarks.size(); ++i) {
    const double gap = std::max(landmarks[i] - landmarks[i - 1], is_whole_ ? 16.0 : 0.0);
    const Panel stretch{snap(landmarks[i - 1]), snap(landmarks[i])};
    if (!(stretch.from <= stretch.to) || (stretch.from == stretch.to && !is_whole_)) continue;
    const double middle = stretch.at(0.5);
    if (!panels_.empty() && middle >= edge(Side::kLower) && middle <= edge(Side::kUpper) &&
        panels_[find(middle)].width_at(middle) <= slack * gap)
      continue;
    for (const double x : {stretch.from, stretch.to}) {
      const auto is_near = [&](double other) { return std::abs(other - x) < gap / 16; };
      const Panel* around = panels_.empty() ? nullptr : &panels_[find(x)];
      if (around == nullptr || !(is_near(around->from) || is_near(around->to))) breaks.push_back(x);
    }
  }
  if (panels_.empty()) {
    // Landmarks that all lie beyond one end, or on one point, still give a place and a scale.
    if (breaks.empty() || breaks.front() == breaks.back()) {
      const double middle = landmarks.empty() ? 0 : landmarks[landmarks.size() / 2];
      const double x = snap(std::isnan(middle) ? 0 : middle);
      const double spread = landmarks.empty() ? 0 : landmarks.back() - landmarks.front();
      const double width = spread > 1e-9 * std::abs(x) ? spread : std::max(1e-9 * std::abs(x), 1.0);
      const double reach = width + (is_whole_ ? 1 : 0);
      breaks = {snap(x - reach), snap(x + reach)};
    }
    for (const Side side : kSides) {
      if (std::isfinite(range_[side])) breaks.push_back(range_[side]);
    }
  }
  if (breaks.empty()) return false;
  const std::vector<Panel> old = std::exchange(panels_, {});
  for (const Panel& panel : old) breaks.insert(breaks.end(), {panel.from, panel.to});
  std::sort(breaks.begin(), breaks.end());

  // A panel that no new break has cut keeps its pivot. The others are graded afresh.
  std::vector<Panel> cut;
  for (const double x : breaks) {
    const double from = cut.empty() ? breaks.front() : cut.back().to;
    if (can_break({from, kEndless}, x)) cut.push_back({from, x});
  }
  if (cut.empty()) cut.push_back({breaks.front(), breaks.back()});
  cut.back().to = breaks.back();
  std::vector<bool> is_kept(cut.size());
  auto match = old.begin();
  for (std::size_t i = 0; i < cut.size(); ++i) {
    while (match != old.end() && match->from < cut[i].from) ++match;
    is_kept[i] = match != old.end() && match->from == cut[i].from && match->to == cut[i].to;
    if (is_kept[i]) cut[i] = *match;
  }
  for (std::size_t i = 0; i < cut.size(); ++i) {
    const double below = i > 0 ? cut[i - 1].width_at(cut[i].from) : kEndless;
    const double above = i + 1 < cut.size() ? cut[i + 1].width_at(cut[i].to) : kEndless;
    if (is_kept[i]) {
      panels_.push_back(cut[i]);
    } else {
      append_graded(cut[i], below, above, panels_);
    }
  }
  return panels_.size() > old.size();
}

// `below` and `above` are the neighbours' widths.
void Panels::append_graded(Panel panel, double below, double above, std::vector<Panel>& out) const {
  const double width = panel.to - panel.from;
  // The distance to a pivot on one side: an end of the range if that is near, as it may be a pole.
  const auto reach = [&](double neighbour, double to_end) {
    if (to_end > 0 && to_end < std::min(width, kSteepest * neighbour)) return to_end;
    if (width > kSteepest * neighbour) return neighbour;
    return kEndless;
  };
  const double from_below = reach(below, panel.from - range_.lower);
  const double from_above = reach(above, range_.upper - panel.to);
  const double middle = snap(panel.at(0.5));
  if (from_below < kEndless && from_above < kEndless && can_break(panel, middle)) {
    append_logarithmic({panel.from, middle, panel.from - from_below}, out);
    append_logarithmic({middle, panel.to, panel.to + from_above}, out);
    return;
  }
  if (from_below < kEndless) panel.pivot = panel.from - from_below;
  if (from_above < from_below) panel.pivot = panel.to + from_above;
  append_logarithmic(panel, out);
}

void Panels::append_logarithmic(Panel panel, std::vector<Panel>& out) const {
  const auto first = static_cast<std::ptrdiff_t>(out.size());
  const bool is_rising = panel.pivot < panel.from;
  for (double covered = 0; !panel.is_linear();) {
    double& near = is_rising ? panel.from : panel.to;
    const bool is_short = is_whole_ && std::abs(near - panel.pivot) < kDenseCounts;
    const double step = is_short ? kCountLogRatio : std::max(kFirstLogRatio, covered);
    const double x = snap(panel.pivot + (near - panel.pivot) * std::exp(step));
    if (std::abs(panel.log_ratio()) < 1.3 * step || !can_break(panel, x)) break;
    out.push_back({std::min(near, x), std::max(near, x), panel.pivot});
    near = x;
    covered += step;
  }
  out.push_back(panel);
  if (!is_rising) std::reverse(out.begin() + first, out.end());
}

void Panels::break_at(double x) {
  if (!range_.holds(x) || std::abs(x) > kFarthest / 2) return;
  for (const Side side : kSides) {
    while (outward(side) * (x - edge(side)) >= 0 && extend(side)) continue;
  }
  x = snap(x);
  const auto place = panels_.begin() + static_cast<std::ptrdiff_t>(find(x));
  if (!can_break(*place, x)) return;
  const Panel before{std::exchange(place->from, x), x, place->pivot};
  panels_.insert(place, before);
}

bool Panels::split(std::size_t index, int pieces) {
  const Panel panel = panels_[index];
  const std::size_t before = panels_.size();
  for (int piece = 1; piece < pieces; ++piece) {
    break_at(panel.at(static_cast<double>(piece) / pieces));
  }
  return panels_.size() > before;
}

bool Panels::is_closed_in(Side side) const {
  const Panel& panel = side == Side::kLower ? panels_.front() : panels_.back();
  return !is_whole_ && edge(side) == range_[side] &&
         panel.to - panel.from < 2 * (kNearestToEnd * std::abs(range_[side]) + 100 * kNearest);
}

bool Panels::close_in(Side side) {
  if (is_closed_in(side)) return false;
  const bool is_lower = side == Side::kLower;
  const std::size_t index = is_lower ? 0 : panels_.size() - 1;
  const Panel panel = panels_[index];
  const double end = range_[side];
  // The panels that earlier calls made have this end for their pivot.
  double log_ratio = 2;
  for (const Panel& other : panels_) {
    if (other.pivot == end) log_ratio += std::abs(other.log_ratio());
  }
  const double width = std::max((panel.to - panel.from) * std::exp(-log_ratio),
                                kNearestToEnd * std::abs(end) + 100 * kNearest);
  const double x = snap(end - outward(side) * width);
  if (!can_break(panel, x)) return split(index, 2);
  std::vector<Panel> pieces;
  if (is_lower) pieces.push_back({end, x});
  append_logarithmic(is_lower ? Panel{x, panel.to, end} : Panel{panel.from, x, end}, pieces);
  if (!is_lower) pieces.push_back({x, end});
  const auto place = panels_.erase(panels_.begin() + static_cast<std::ptrdiff_t>(index));
  panels_.insert(place, pieces.begin(), pieces.end());
  return true;
}

bool Panels::extend(Side side) {
  const bool is_lower = side == Side::kLower;
  const Panel last = is_lower ? panels_.front() : panels_.back();
  const double from = edge(side);
  const bool is_growing = outward(side) * (from - last.pivot) > 0;
  const double pivot = is_growing ? last.pivot : from - outward(side) * last.width_at(from);
  const double log_ratio = std::max(is_growing ? 1.5 * std::abs(last.log_ratio()) : 0, 1.2);
  const double x = snap(pivot + (from - pivot) * std::exp(std::min(log_ratio, 100.0)));
  if (!(outward(side) * (x - from) > 0)) return false;
  std::vector<Panel> pieces;
  const Panel panel{std::min(from, x), std::max(from, x), pivot};
  if (is_whole_) {
    append_logarithmic(panel, pieces);
  } else {
    pieces = {panel};
  }
  panels_.insert(is_lower ? panels_.begin() : panels_.end(), pieces.begin(), pieces.end());
  return true;
}

}  // namespace sanov
