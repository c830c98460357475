#include "marginals.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace sanov::integration {
namespace {

using Part = Distribution::Part;

// The spread is from the quantiles that lie a standard deviation from a normal's median.
constexpr double kSpreadTail = 0.1587;

// A distribution whose greatest density exceeds this over its spread has peaks far apart, which no
// shift of the whole would follow.
constexpr double kCompactDensity = 2.5;

// The error allowed in an interpolated log spread, and in a median as a share of spread and travel.
constexpr double kTrackError = 0.2;

// The trapezoid rule across lines is all but exact if they move by less than this many spreads a
// step. Beyond the most subdivisions, lines are widened to close the gaps instead.
constexpr double kGreatestTravel = 0.9;
constexpr double kMostSubdivisions = 24;
constexpr double kLeastOverlap = 0.6;
constexpr double kWeightyKnot = 2e-3;

// Between lines that are not evenly spaced, that rule is only of second order.
constexpr double kUnevenSubdivisions = 6;
constexpr double kUnevenGaps = 1.01;

// An inner lattice with a gap this small beside its widest has a sharp feature, which must be moved
// in small steps.
constexpr double kSharpRatio = 0.2;

double gap_ratio(const double* t, Index size) {
  double least = kInfinity;
  double greatest = 0;
  for (Index k = 1; k < size; ++k) {
    least = std::min(least, t[k] - t[k - 1]);
    greatest = std::max(greatest, t[k] - t[k - 1]);
  }
  return least / greatest;
}

}  // namespace

Nesting::Nesting(const Shape& source)
    : shape(source), first_inner(source.t.size(), -1), next(source.lattices.size(), -1) {
  Indices knot_level;
  knot_level.reserve(shape.t.size());
  for (const Shape::Lattice& lattice : shape.lattices) {
    const Index index = length(level);
    first_knot.push_back(length(knot_level));
    level.push_back(lattice.parent < 0 ? 0 : knot_level[lattice.parent] + 1);
    knot_level.insert(knot_level.end(), lattice.size, level.back());
    weight.push_back(0);
    for (Index k = 0; k < lattice.size; ++k) weight.back() += shape.weight[first_knot.back() + k];
    if (lattice.parent < 0) outermost.push_back(index);
  }
  // A lattice whose inner lines were all negligible is itself left out.
  for (Index i = length(level) - 1; i >= 0; --i) {
    double usable = 0;
    for (Index k = 0; k < shape.lattices[i].size; ++k)
      usable += usable_weight(i, first_knot[i] + k);
    weight[i] = usable;
    const Index parent = shape.lattices[i].parent;
    if (parent >= 0 && usable > 0) next[i] = std::exchange(first_inner[parent], i);
  }
  const auto is_empty = [&](Index i) { return !(weight[i] > 0); };
  outermost.erase(std::remove_if(outermost.begin(), outermost.end(), is_empty), outermost.end());
}

double Nesting::usable_weight(Index lattice, Index knot) const {
  if (level[lattice] + 1 == length(shape.axes)) return shape.weight[knot];
  double sum = 0;
  for (Index inner = first_inner[knot]; inner >= 0; inner = next[inner]) sum += weight[inner];
  return sum;
}

Marginals::Marginals(const Nesting& nesting, Index level)
    : nesting_(nesting), shape_(nesting.shape), level_(level), summaries_(nesting.level.size()) {
  for (Index i = length(summaries_) - 1; i >= 0; --i) {
    if (nesting.level[i] <= level && nesting.weight[i] > 0) summarise(i);
  }
}

Distribution Marginals::overall() const {
  std::vector<Part> parts;
  for (const Index i : nesting_.outermost) parts.push_back({&within(i), nesting_.weight[i]});
  return Distribution(parts);
}

Reals Marginals::knot_values(const Reals& values, Index lattice) const {
  const auto first = values.begin() + nesting_.first_knot[lattice];
  return {first, first + shape_.lattices[lattice].size};
}

void Marginals::summarise(Index lattice) {
  Summary& summary = summaries_[lattice];
  if (nesting_.level[lattice] == level_) {
    summary.distribution = {shape_.lattices[lattice].stretch, knot_values(shape_.t, lattice),
                            knot_values(shape_.log_density, lattice)};
  } else {
    follow_peaks(lattice);
    summary.distribution = mix(lattice);
  }
  if (nesting_.level[lattice] == 0) return;
  const Distribution& distribution = summary.distribution;
  summary.median = distribution.quantile(0.5);
  summary.spread =
      (distribution.quantile(1 - kSpreadTail) - distribution.quantile(kSpreadTail)) / 2;
}

// A peak goes on as that of the next line if each is the other's nearest.
void Marginals::follow_peaks(Index lattice) {
  const Index end = nesting_.first_knot[lattice] + shape_.lattices[lattice].size;
  const auto nearest = [&](Index inner, Index knot) {
    const auto distance = [&](Index other) {
      return std::abs(shape_.lattices[other].stretch.centre -
                      shape_.lattices[inner].stretch.centre);
    };
    Index best = nesting_.first_inner[knot];
    for (Index other = best; other >= 0; other = nesting_.next[other]) {
      if (distance(other) < distance(best)) best = other;
    }
    return best;
  };
  const auto can_join = [&](Index inner) {
    const Summary& summary = summaries_[inner];
    return summary.track < 0 && summary.spread > 0 &&
           summary.spread * summary.distribution.greatest_density() < kCompactDensity;
  };
  for (Index start = nesting_.first_knot[lattice]; start < end; ++start) {
    for (Index head = nesting_.first_inner[start]; head >= 0; head = nesting_.next[head]) {
      Reals t;
      Reals medians;
      Reals log_spreads;
      for (Index knot = start, inner = head; inner >= 0 && can_join(inner); ++knot) {
        summaries_[inner].track = length(tracks_);
        t.push_back(shape_.t[knot]);
        medians.push_back(summaries_[inner].median);
        log_spreads.push_back(std::log(summaries_[inner].spread));
        const Index following = knot + 1 < end ? nearest(inner, knot + 1) : -1;
        inner = following >= 0 && nearest(following, knot) == inner ? following : -1;
      }
      if (t.empty()) continue;
      Track track{t, medians, log_spreads, {t, medians}, {t, log_spreads}, {}};
      for (Index k = 0; k + 1 < length(t); ++k) {
        const double room = std::exp(log_spreads[k]) + std::abs(medians[k + 1] - medians[k]);
        const double error = std::max(track.median.error(k) / room, track.log_spread.error(k));
        track.is_usable.push_back(error < kTrackError ? 1 : 0);
      }
      tracks_.push_back(std::move(track));
    }
  }
}

Part Marginals::moved(Index inner, double t) const {
  const Summary& summary = summaries_[inner];
  Part part{&summary.distribution, nesting_.weight[inner]};
  if (summary.track < 0 || tracks_[summary.track].is_usable.empty()) return part;
  const Track& track = tracks_[summary.track];
  const Index k = interval_of(track.t, t);
  if (track.is_usable[k] == 0) return part;
  const double half = (track.t[k + 1] - track.t[k]) / 2;
  t = std::clamp(t, track.t[k] - half, track.t[k + 1] + half);
  // Beyond the end of a track, a polynomial may go anywhere.
  const auto bounded = [&](double value, const Reals& knots, double margin) {
    const auto [lower, upper] = std::minmax(knots[k], knots[k + 1]);
    return std::clamp(value, 2 * lower - upper - margin, 2 * upper - lower + margin);
  };
  const double spread = std::exp(bounded(track.log_spread.at(k, t), track.log_spreads, 1));
  part.factor = spread / summary.spread;
  part.shift = bounded(track.median.at(k, t), track.medians, spread) - part.factor * summary.median;
  return part;
}

// How many lines must stand in each interval of an outer lattice.
Index Marginals::subdivisions(Index lattice) const {
  const Index first = nesting_.first_knot[lattice];
  const Index size = shape_.lattices[lattice].size;
  double count = gap_ratio(&shape_.t[first], size) * kUnevenGaps < 1 ? kUnevenSubdivisions : 1;
  for (Index knot = first; knot + 1 < first + size; ++knot) {
    for (Index inner = nesting_.first_inner[knot]; inner >= 0; inner = nesting_.next[inner]) {
      if (nesting_.weight[inner] < kWeightyKnot * nesting_.weight[lattice]) continue;
      const Summary& summary = summaries_[inner];
      const Part next = moved(inner, shape_.t[knot + 1]);
      const double shift = next.shift + (next.factor - 1) * summary.median;
      const double travel = std::abs(shift) / summary.spread + std::abs(std::log(next.factor));
      const double ratio =
          gap_ratio(&shape_.t[nesting_.first_knot[inner]], shape_.lattices[inner].size);
      count = std::max(count, travel / (ratio < kSharpRatio ? ratio : kGreatestTravel));
    }
  }
  return static_cast<Index>(std::ceil(std::min(count, kMostSubdivisions)));
}

// The places in t are shared out among the knots in order, each knot getting its own weight.
Distribution Marginals::mix(Index lattice) const {
  const Index first = nesting_.first_knot[lattice];
  const Index last = first + shape_.lattices[lattice].size - 1;
  const Index count = subdivisions(lattice);
  std::vector<Part> parts;
  if (count == 1) {
    for (Index knot = first; knot <= last; ++knot) {
      for (Index inner = nesting_.first_inner[knot]; inner >= 0; inner = nesting_.next[inner]) {
        parts.push_back({&within(inner), nesting_.weight[inner]});
      }
    }
    return Distribution(parts);
  }

  const Reals t = knot_values(shape_.t, lattice);
  const Reals y = knot_values(shape_.log_density, lattice);
  const Interpolant interpolant(t, y);
  const auto parts_per_gap = static_cast<double>(count);
  const auto share_of_gap = [&](Index i) {
    return (static_cast<double>(i % count) + 0.5) / parts_per_gap;
  };
  Reals masses((last - first) * count);
  double total = 0;
  for (Index i = 0; i < length(masses); ++i) {
    const Index k = i / count;
    const double x = share_of_gap(i);
    const double gap = t[k + 1] - t[k];
    const bool is_usable = interpolant.error(k) < kUsableError;
    total += masses[i] = gap * std::exp(is_usable ? interpolant.at(k, t[k] + x * gap)
                                                  : (1 - x) * y[k] + x * y[k + 1]);
  }

  Index knot = first;
  double room = nesting_.usable_weight(lattice, knot);
  for (Index i = 0; i < length(masses); ++i) {
    const Index k = i / count;
    const double place = t[k] + share_of_gap(i) * (t[k + 1] - t[k]);
    const double step = (t[k + 1] - t[k]) / parts_per_gap;
    for (double mass = masses[i] / total * nesting_.weight[lattice]; mass > 0 && knot <= last;) {
      const double taken = std::min(mass, room);
      const double share = taken / nesting_.usable_weight(lattice, knot);
      for (Index inner = nesting_.first_inner[knot]; inner >= 0; inner = nesting_.next[inner]) {
        Part part = moved(inner, place);
        part.weight *= share;
        if (parts_per_gap == kMostSubdivisions) {
          const Summary& summary = summaries_[inner];
          const Part next = moved(inner, place + step);
          const double travel =
              next.shift - part.shift + (next.factor - part.factor) * summary.median;
          const double factor =
              std::max(part.factor, kLeastOverlap * std::abs(travel) / summary.spread);
          part.shift += (part.factor - factor) * summary.median;
          part.factor = factor;
        }
        parts.push_back(part);
      }
      mass -= taken;
      room -= taken;
      if (room <= 0 && ++knot <= last) room = nesting_.usable_weight(lattice, knot);
    }
  }
  return Distribution(parts);
}

}  // namespace sanov::integration
