#include "line.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "failure.h"

namespace sanov::integration {
namespace {

// A peak that holds less than this times what a tail may gets no lattice.
constexpr double kNegligibleShare = 0.05;

// A line that holds less than this share is not scanned, but learns of peaks from its neighbours.
constexpr double kScannedShare = 2e-3;

// A seed will do as it is if it is off by less than this many widths, and the true width is between
// these multiples of its own.
constexpr double kGreatestOffset = 0.7;
constexpr double kLeastWidth = 0.8;
constexpr double kGreatestWidth = 1.4;

// In logits, no density is wider than the first, and none can be told from a point below the
// second.
constexpr double kGreatestScale = 2;
constexpr double kLeastScale = 1e-14;

constexpr int kParabolicRounds = 3;
constexpr int kMostRounds = 80;
constexpr std::size_t kUsualNodes = 24;

// A seed says something of the inner lines within this many of its widths.
constexpr double kSeedReach = 7;

}  // namespace

Line::Line(Seeds seeds, int level, int levels, const Accuracy& accuracy, bool scans)
    : seeds_(std::move(seeds)),
      level_(level),
      levels_(levels),
      accuracy_(accuracy),
      negligible_(accuracy.log_whole + std::log(accuracy.tail * kNegligibleShare)),
      scans_(scans) {
  nodes_.reserve(kUsualNodes);
  for (Seed& seed : seeds_) {
    double& scale = seed.root[level][level];
    scale = std::clamp(scale, kLeastScale * (1 + std::abs(seed.centre[level])), kGreatestScale);
    const double log_width = std::log(scale) + accuracy.log_step;
    const double offset = Stretch{0, scale}.z(kProbeDistance);
    for (const double side : {-1, 0, 1})
      nodes_.push_back({seed.centre[level] + side * offset, log_width});
  }
}

void Line::add_probes(const Reals& places, double scale) {
  // A probe stands for as much of the line as lies between it and the nearest other.
  for (const double z : places) {
    double gap = kInfinity;
    for (const Node& node : nodes_) gap = std::min(gap, std::abs(node.z - z));
    if (gap > 0) nodes_.push_back({z, std::log(std::max(gap, scale))});
  }
}

bool Line::improve() {
  evaluated_ = length(nodes_);
  if (stage_ == Stage::kLattices) {
    for (Index i = 0; i < length(lattices_); ++i) {
      if (is_open_[i] != 0) is_open_[i] = lattices_[i].improve(nodes_) ? 1 : 0;
    }
  } else if (rounds_++ == 0 && is_first_guess_good()) {
    lay_lattices(true);
  } else if (stage_ == Stage::kValleys || !(probe_for_peaks() || probe_valleys())) {
    lay_lattices(false);
  }
  if (length(nodes_) > evaluated_) return true;
  if (std::find(is_open_.begin(), is_open_.end(), 1) != is_open_.end()) return improve();
  update_seeds();
  return false;
}

bool Line::is_first_guess_good() {
  if (seeds_.size() > 1) return false;
  const auto probe = [&](Index i) { return Probe{nodes_[i].z, nodes_[i].value}; };
  const std::optional<Peak> peak = parabola(probe(0), probe(1), probe(2));
  if (!peak || needs_scan(*peak)) return false;
  const Stretch guess = seeds_[0].stretch(level_);
  const double width = peak->stretch.scale / guess.scale;
  if (std::abs(peak->stretch.centre - guess.centre) > kGreatestOffset * guess.scale ||
      width < kLeastWidth || width > kGreatestWidth) {
    return false;
  }
  peaks_ = {*peak};
  return true;
}

bool Line::needs_scan(const Peak& peak) const {
  return scans_ && peak.log_mass > accuracy_.log_whole + std::log(kScannedShare);
}

bool Line::probe_for_peaks() {
  std::vector<Probe> probes;
  for (const Node& node : nodes_) probes.push_back({node.z, node.value});
  std::sort(probes.begin(), probes.end(), [](const Probe& a, const Probe& b) { return a.z < b.z; });
  const auto is_same = [](const Probe& a, const Probe& b) { return a.z == b.z; };
  probes.erase(std::unique(probes.begin(), probes.end(), is_same), probes.end());

  Reals wanted;
  peaks_ = find_peaks(probes, negligible_, rounds_ > kParabolicRounds, wanted);
  const auto greatest =
      std::max_element(peaks_.begin(), peaks_.end(),
                       [](const Peak& a, const Peak& b) { return a.log_mass < b.log_mass; });
  if (wanted.empty() && !has_scanned_ && (peaks_.empty() || needs_scan(*greatest))) {
    wanted = scan_places(peaks_.empty() ? seeds_[0].stretch(level_) : greatest->stretch);
    has_scanned_ = true;
    rounds_ = 1;
  }
  if (rounds_ > kMostRounds) {
    throw PosteriorFailure(PosteriorFailure::Reason::kLargeError, 1);
  }
  add_probes(wanted, seeds_[0].root[level_][level_]);
  return length(nodes_) > evaluated_;
}

// Lattices meet halfway between their peaks, and go all the way if there is mass there.
bool Line::probe_valleys() {
  stage_ = Stage::kValleys;
  const Peak* previous = nullptr;
  for (const Peak& peak : peaks_) {
    if (is_negligible(peak)) continue;
    if (previous != nullptr)
      valleys_.push_back((previous->stretch.centre + peak.stretch.centre) / 2);
    previous = &peak;
  }
  add_probes(valleys_, 0);
  return length(nodes_) > evaluated_;
}

void Line::lay_lattices(bool reuses_probes) {
  stage_ = Stage::kLattices;
  for (Peak peak : peaks_) {
    if (is_negligible(peak)) continue;
    if (reuses_probes) peak.stretch = seeds_[0].stretch(level_);
    const Index k = length(lattices_);
    std::array<double, 2> bounds{-kInfinity, kInfinity};
    if (k > 0) bounds[0] = valleys_[k - 1];
    if (k < length(valleys_)) bounds[1] = valleys_[k];
    lattices_.emplace_back(peak, bounds, accuracy_, nodes_, evaluated_, reuses_probes);
  }
  is_open_.assign(lattices_.size(), 1);
}

Seeds Line::inner_seeds(double z) const {
  Seeds inner = continue_seeds(neighbours_, z, level_ + 1, levels_);
  if (!inner.empty() && seeds_.size() == 1) return inner;
  const auto distance = [&](const Seed& seed) {
    return std::abs(z - seed.centre[level_]) / seed.root[level_][level_];
  };
  const Seed* nearest = seeds_.data();
  for (const Seed& seed : seeds_) {
    if (distance(seed) < distance(*nearest)) nearest = &seed;
    if (distance(seed) < kSeedReach) add_seed(inner, seed.given(level_, z), level_ + 1, levels_);
  }
  if (inner.empty()) inner.push_back(nearest->given(level_, z));
  return inner;
}

// Negligible peaks are passed on only if there are no others.
void Line::update_seeds() {
  seeds_.clear();
  for (const Peak& peak : peaks_) {
    if (is_negligible(peak) && !lattices_.empty()) continue;
    const auto [centre, scale] = peak.stretch;
    Seeds inner(1);
    if (level_ + 1 < levels_) {
      inner = continue_seeds(neighbours_, centre, level_ + 1, levels_);
      const Seeds beside = continue_seeds(neighbours_, centre + scale, level_ + 1, levels_);
      for (std::size_t k = 0; k < inner.size() && inner.size() == beside.size(); ++k) {
        for (int i = level_ + 1; i < levels_; ++i) {
          inner[k].root[i][level_] = beside[k].centre[i] - inner[k].centre[i];
        }
      }
    }
    for (Seed& seed : inner) {
      seed.centre[level_] = centre;
      seed.root[level_][level_] = scale;
      seeds_.push_back(seed);
    }
  }
}

void Line::report(Node& outer) const {
  for (const Lattice& lattice : lattices_) outer.value = log_sum(outer.value, lattice.log_mass());
  for (const Lattice& lattice : lattices_) {
    if (lattice.log_mass() == -kInfinity) continue;
    const double share = std::exp(lattice.log_mass() - outer.value);
    outer.error += share * lattice.error();
    outer.has_cliff = outer.has_cliff || lattice.has_cliff();
    for (Index k = 0; k < length(lattice.shares()); ++k) {
      const Node& node = nodes_[lattice.knots()[k].node];
      outer.noise += share * lattice.shares()[k] * node.noise;
      outer.error += share * lattice.shares()[k] * node.error;
    }
  }
  if (lattices_.empty()) {
    for (const Peak& peak : peaks_) outer.value = log_sum(outer.value, peak.log_mass);
    outer.error = 1;
    outer.is_empty = true;
  }
  for (Index i = 0; i < length(nodes_) && outer.value == -kInfinity; ++i) {
    outer.failure = std::max(outer.failure, nodes_[i].failure);
  }
}

}  // namespace sanov::integration
