#include "sums.h"

#include <algorithm>
#include <cmath>

#include "jumps.h"
#include "line.h"
#include "place.h"
#include "rule.h"
#include "tails.h"

namespace sanov {
namespace {

// Later landmarks add panels only where they are this many times finer than those before.
constexpr double kFinerBy = 2.5;

// A user's function is probed at the nodes of this level: 16 times as many.
constexpr int kProbingLevel = 4;

// A cut beyond this many scales from the centre gets a narrow panel of its own.
constexpr double kFarCut = 8;

class Builder {
 public:
  Builder(const FamilyPointer& family, const Sums& sums, const double* reference)
      : family_(family), sums_(sums), is_whole_(family->traits().support.is_whole) {
    const Support& support = family->traits().support;
    range_ = {std::max(support.lower, sums.range.lower), std::min(support.upper, sums.range.upper)};
    landmarks_ = sums.statistic.landmarks;
    const std::optional<Place> moments = known_moments(sums);
    has_moments_ = moments && !std::isnan(moments->scale);
    if (landmarks_.empty() && !has_moments_) landmarks_ = {family->landmarks(reference)};
    if (!landmarks_.empty()) place_ = within_range(place_of(landmarks_[landmarks_.size() / 2]));
    if (moments) {
      move_to(*moments);
    } else if (const auto far =
                   far_place(sums, Rule(panels()).points(), range_, place_, is_whole_)) {
      move_to(*far);
    }
  }

  Layout build() {
    if (sums_.statistic.may_jump) find_breaks();
    Tails tails{{}, {}, sums_.n, place_.centre, known_moments(sums_).has_value()};
    const Panels uncut = panels();
    std::vector<double> probes;
    Interval cut = range_;
    const Growths growths{growth_on(Side::kLower), growth_on(Side::kUpper)};
    for (const Side side : kSides) {
      const Growth growth = growths[side];
      // Equal growth lets mass run off only where another component takes over the tail.
      tails.may_run_off[side] = growth == Growth::kEqual && sums_.statistic.size > 1;
      if (growth != Growth::kFaster) continue;
      if (probes.empty() && !(has_moments_ && !sums_.is_discounted)) {
        probes = Rule(uncut, sums_.statistic.may_jump ? kProbingLevel : 1).points();
      }
      const double bound = sample_bound(sums_, uncut, probes, place_, growths, side);
      tails.is_unbounded[side] = std::isinf(bound);
      if (!range_.holds(bound)) continue;
      cut[side] = bound;
      // The minimising type may crowd against it.
      const double room = std::min(std::abs(bound - place_.centre), std::abs(bound - range_[side]));
      if (std::abs(bound - place_.centre) > kFarCut * place_.scale) {
        breaks_.push_back(bound - outward(side) * room / 8);
      }
    }
    if (cut.lower + (is_whole_ ? 1 : 0) < cut.upper) range_ = cut;
    return {line_nodes(family_, panels(), tails), place_, has_moments_};
  }

 private:
  Growth growth_on(Side side) const {
    const bool has_no_tail = range_[side] == sums_.range[side] && std::isfinite(range_[side]);
    return has_no_tail ? Growth::kSlower : tail_growth(*family_, sums_, range_, place_, side);
  }

  Place within_range(Place place) const {
    const double width = range_.upper - range_.lower;
    double scale = std::min({place.scale, width / 4, 1e250});
    scale = std::max({scale, 1e-14 * std::abs(place.centre), is_whole_ ? 1 : 1e-280});
    if (range_.holds(place.centre) || (is_whole_ && place.centre == range_.lower)) {
      return {place.centre, scale};
    }
    const Side side = place.centre <= range_.lower ? Side::kLower : Side::kUpper;
    return {range_[side] - outward(side) * std::min(scale, width / 2), scale};
  }

  // A sample that is known to lie elsewhere has no use for the model's own landmarks.
  void move_to(Place place) {
    if (std::isnan(place.scale)) {
      const double room = std::min(place.centre - range_.lower, range_.upper - place.centre);
      place.scale = room > 0 && std::isfinite(room) ? room : place_.scale;
    }
    place_ = within_range(place);
    landmarks_ = {landmarks_of(place_, range_)};
    const std::vector<double> theta = family_->guess(place_.centre, place_.scale);
    if (has_moments_ && !theta.empty()) {
      landmarks_.insert(landmarks_.begin(), family_->landmarks(theta.data()));
    }
    landmarks_.insert(landmarks_.end(), sums_.statistic.landmarks.begin(),
                      sums_.statistic.landmarks.end());
  }

  Panels panels() const {
    Panels panels(range_, is_whole_);
    for (const std::vector<double>& landmarks : landmarks_) panels.resolve(landmarks, kFinerBy);
    for (const auto* breaks : {&sums_.statistic.breaks, &breaks_}) {
      for (const double x : *breaks) panels.break_at(x);
    }
    return panels;
  }

  // Between the nodes, and on both sides of each number in the function's code. Those may lie where
  // it fails, so they are tried apart.
  void find_breaks() {
    const Panels around = panels();
    std::vector<double> probes = Rule(around, kProbingLevel).points();
    const double reach = 1e3 * (probes.back() - probes.front());
    std::vector<double> guesses;
    for (const double number : sums_.statistic.thresholds) {
      const double step = is_whole_ ? 1 : 1e-8 * place_.scale + 1e-12 * std::abs(number);
      for (const double sign : {-1, 1}) {
        for (int steps = -2; steps <= 2; ++steps) {
          const double x = sign * (is_whole_ ? std::round(number) : number) + steps * step;
          if (around.range().holds(x) && std::abs(x - place_.centre) < reach &&
              (is_whole_ || steps != 0))
            guesses.push_back(x);
        }
      }
    }
    const auto is_number = [](double value) { return !std::isnan(value); };
    const std::vector<double> tried = guesses.empty() ? guesses : sums_.values_at(guesses, true);
    if (std::any_of(tried.begin(), tried.end(), is_number)) {
      probes.insert(probes.end(), guesses.begin(), guesses.end());
    }
    breaks_ = find_jumps([&](const std::vector<double>& x) { return sums_.values_at(x); }, probes,
                         is_whole_);
  }

  const FamilyPointer& family_;
  const Sums& sums_;
  bool is_whole_;
  bool has_moments_;
  Interval range_;
  Place place_{0, 1};
  std::vector<std::vector<double>> landmarks_;
  std::vector<double> breaks_;
};

}  // namespace

Layout lay_nodes(const FamilyPointer& family, const Sums& sums, const double* reference) {
  if (family->traits().support.points.empty()) return Builder(family, sums, reference).build();
  const std::optional<Place> moments = known_moments(sums);
  const bool has_moments = moments && !std::isnan(moments->scale);
  return {point_nodes(family, sums.range), moments.value_or(Place{0, 1}), has_moments};
}

}  // namespace sanov
