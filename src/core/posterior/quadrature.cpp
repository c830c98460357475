// Nested lines. All those of one level advance together, so that each round is one batch.
#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <utility>

#include "integrators.h"
#include "line.h"

namespace sanov::integration {
namespace {

using Reason = PosteriorFailure::Reason;

// By dimension. Steps divide kProbeDistance; errors are shares of the whole mass.
constexpr std::array<double, kMostLevels> kStep{0.35, 0.7, 0.7};
constexpr std::array<double, kMostLevels> kIntervalError{2e-6, 1.2e-4, 4e-4};
constexpr std::array<double, kMostLevels> kRoughIntervalError{3e-5, 3e-4, 6e-4};
constexpr std::array<double, kMostLevels> kTailMass{1e-8, 3e-7, 2e-7};
constexpr std::array<double, kMostLevels> kMostNodes{1e5, 1e6, 3e5};

// If all the errors come to more than this, the integral is done again with this share of the first
// tolerance throughout, and fails if they still do.
constexpr double kGreatestError = 0.01;
constexpr double kStrictShare = 0.25;

// A value may be rough if its node holds less than this times what a tail may.
constexpr double kRoughShare = 0.05;

// Errors are allowed in proportion to the mass that the modes promise. If they promised more than
// there is by this much in logs, the integral is done again.
constexpr double kOverestimate = 2.5;

// Mass beyond the limits of the logits is only a guess: a pole there could hold this much more.
constexpr double kBeyondLimits = 10;

class Quadrature {
 public:
  Quadrature(Surface& surface, const std::vector<Mode>& modes, double slack);
  Posterior run();

 private:
  // A line, and where it lies on the outer axes.
  struct Placed {
    Line line;
    Index row;
    std::array<double, kMostLevels> z;
  };
  using Lines = std::vector<Placed*>;

  Placed& add_line(Seeds seeds, int level, double log_whole, Index row);
  Node integrate_rows();
  void integrate(Lines lines, int level);
  void evaluate_lines(const Lines& lines, int level);
  void evaluate_points(const Lines& lines);
  void check(const Placed& placed, int level);
  void collect(const Placed& placed, int level, Index parent, double log_share,
               Posterior& posterior);

  Surface& surface_;
  const std::vector<Mode>& modes_;
  double slack_;
  int levels_;
  Indices axes_;
  double log_total_ = -kInfinity;
  // A ridge that turns back crosses lines twice. It shows as a cliff in an outer line, or as a
  // second peak of an inner one. The integral then starts again with another axis innermost, and
  // if none will do, scans the innermost lines from end to end.
  bool scans_ = false;
  bool needs_scan_ = false;
  bool is_strict_ = false;
  std::deque<Placed> lines_;
  Lines outermost_;
  Batch points_;
  std::vector<Value> values_;
  Indices kept_;
};

Quadrature::Quadrature(Surface& surface, const std::vector<Mode>& modes, double slack)
    : surface_(surface),
      modes_(modes),
      slack_(slack),
      levels_(static_cast<int>(surface.dimension())) {
  for (const Mode& mode : modes) log_total_ = log_sum(log_total_, mode.log_mass);
  // The axis that is narrowest with the others held goes innermost, so that lines cross a ridge.
  std::vector<std::pair<double, Index>> precisions;
  for (Index axis = 0; axis < levels_; ++axis) {
    Reals z = modes[0].z;
    z[axis] += 1;
    precisions.emplace_back(modes[0].squared_distance(z.data(), modes[0].row), axis);
  }
  std::sort(precisions.begin(), precisions.end());
  for (const auto& entry : precisions) axes_.push_back(entry.second);
}

Quadrature::Placed& Quadrature::add_line(Seeds seeds, int level, double log_whole, Index row) {
  const int index = levels_ - 1;
  const bool is_innermost = level == index;
  const double interval = slack_ * kIntervalError[index];
  const double rough_interval =
      is_strict_ ? interval * kStrictShare : slack_ * kRoughIntervalError[index];
  const Accuracy accuracy{kStep[index],   std::log(kStep[index]),    interval,
                          rough_interval, slack_ * kTailMass[index], is_innermost,
                          log_whole};
  lines_.push_back(
      {Line(std::move(seeds), level, levels_, accuracy, scans_ && is_innermost), row, {}});
  return lines_.back();
}

void Quadrature::integrate(Lines lines, int level) {
  while (!lines.empty()) {
    if (level + 1 < levels_) {
      evaluate_lines(lines, level);
    } else {
      evaluate_points(lines);
    }
    if (needs_scan_) return;
    Lines open;
    for (Placed* placed : lines) {
      if (placed->line.improve()) open.push_back(placed);
      check(*placed, level);
    }
    lines = std::move(open);
  }
}

void Quadrature::check(const Placed& placed, int level) {
  for (const Lattice& lattice : placed.line.lattices()) {
    const bool may_turn = level + 1 < levels_ ? lattice.has_cliff() : lattice.has_second_peak();
    needs_scan_ = needs_scan_ || (may_turn && !scans_ && levels_ > 1);
    if (const Index i = lattice.failure(); i >= 0) {
      const double* z = &points_.z[i * levels_];
      throw unverified_at({z, z + levels_}, points_.row[i]);
    }
  }
}

void Quadrature::evaluate_lines(const Lines& lines, int level) {
  Lines inner;
  for (Placed* placed : lines) {
    Line& line = placed->line;
    for (Index i = line.evaluated(); i < length(line.nodes()); ++i) {
      Node& node = line.nodes()[i];
      node.source = length(lines_);
      Placed& added = add_line(line.inner_seeds(node.z), level + 1,
                               line.accuracy().log_whole - node.log_width, placed->row);
      added.z = placed->z;
      added.z[level] = node.z;
      inner.push_back(&added);
    }
  }
  integrate(std::move(inner), level + 1);
  if (needs_scan_) return;
  for (Placed* placed : lines) {
    Line& line = placed->line;
    for (Index i = line.evaluated(); i < length(line.nodes()); ++i) {
      Node& node = line.nodes()[i];
      const Line& finished = lines_[node.source].line;
      finished.report(node);
      if (!finished.seeds().empty()) line.add_neighbour({node.z, &finished.seeds()});
    }
  }
}

void Quadrature::evaluate_points(const Lines& lines) {
  Batch batch;
  std::vector<Node*> asked;
  Reals z(levels_);
  const double log_rough = std::log(kRoughShare * lines[0]->line.accuracy().tail);
  // To and fro, so that neighbours follow each other.
  bool is_rising = true;
  for (Placed* placed : lines) {
    Line& line = placed->line;
    const Index first = length(asked);
    for (Index i = line.evaluated(); i < length(line.nodes()); ++i)
      asked.push_back(&line.nodes()[i]);
    std::sort(asked.begin() + first, asked.end(),
              [&](const Node* a, const Node* b) { return is_rising ? a->z < b->z : a->z > b->z; });
    is_rising = !is_rising;
    for (int level = 0; level < levels_; ++level) z[axes_[level]] = placed->z[level];
    for (Index k = first; k < length(asked); ++k) {
      z[axes_.back()] = asked[k]->z;
      batch.add(z, placed->row);
      batch.floor.push_back(line.accuracy().log_whole + log_rough - asked[k]->log_width);
    }
  }
  const double budget = kMostNodes[levels_ - 1] * std::sqrt(surface_.density().rows());
  if (static_cast<double>(values_.size() + asked.size()) > budget) {
    throw PosteriorFailure(Reason::kManyNodes, budget);
  }
  const std::vector<Evaluation> results = surface_(batch, kSurvey);
  for (Index k = 0; k < length(asked); ++k) {
    Node& node = *asked[k];
    node.value = results[k].log_density;
    node.source = length(values_);
    if (results[k].has_failed()) node.failure = node.source;
    if (node.value > -kInfinity) node.noise = std::min(results[k].value.error, 1.0);
    values_.push_back(results[k].value);
  }
  points_.z.insert(points_.z.end(), batch.z.begin(), batch.z.end());
  points_.row.insert(points_.row.end(), batch.row.begin(), batch.row.end());
}

// `log_share` is the line's share of the posterior, less its own log mass.
void Quadrature::collect(const Placed& placed, int level, Index parent, double log_share,
                         Posterior& posterior) {
  Shape& shape = posterior.shape;
  for (const Lattice& lattice : placed.line.lattices()) {
    const double mass = std::exp(log_share + lattice.log_mass());
    if (!(mass > 0)) continue;
    const Index first = length(shape.t);
    for (const Lattice::Knot& knot : lattice.knots()) {
      shape.t.push_back(knot.t);
      shape.log_density.push_back(placed.line.nodes()[knot.node].value + knot.log_slope -
                                  lattice.log_mass());
    }
    for (const double share : lattice.shares()) shape.weight.push_back(mass * share);
    shape.lattices.push_back({parent, placed.row, lattice.stretch(), length(lattice.knots())});
    for (Index k = 0; k < length(lattice.knots()); ++k) {
      const Node& node = placed.line.nodes()[lattice.knots()[k].node];
      const double weight = shape.weight[first + k];
      if (!(weight > 0)) continue;
      if (node.z < kLeastLogit || node.z > kGreatestLogit)
        posterior.error += kBeyondLimits * weight;
      if (level + 1 < levels_) {
        collect(lines_[node.source], level + 1, first + k, std::log(weight) - node.value,
                posterior);
      } else {
        kept_.push_back(node.source);
        posterior.weight.push_back(weight);
      }
    }
  }
}

// The whole integral, as if it were a node of a line. It is void if a scan turns out to be needed.
Node Quadrature::integrate_rows() {
  std::vector<Seeds> seeds(surface_.density().rows());
  for (const Mode& mode : modes_) add_seed(seeds[mode.row], seed_of(mode, axes_), 0, levels_);
  lines_.clear();
  outermost_.clear();
  for (Index row = 0; row < length(seeds); ++row) {
    if (!seeds[row].empty()) outermost_.push_back(&add_line(seeds[row], 0, log_total_, row));
  }
  integrate(outermost_, 0);
  Node whole{0, 0};
  if (needs_scan_) return whole;
  for (const Placed* placed : outermost_) {
    Node part{0, 0};
    placed->line.report(part);
    if (part.value == -kInfinity) continue;
    whole.value = log_sum(whole.value, part.value);
    const double share = std::exp(part.value - whole.value);
    whole.error += share * (part.error - whole.error);
    whole.noise += share * (part.noise - whole.noise);
  }
  if (whole.value == -kInfinity) throw surface_.no_mass();
  return whole;
}

Posterior Quadrature::run() {
  Node whole{0, 0};
  int orders_tried = 0;
  for (bool is_done = false; !is_done;) {
    whole = integrate_rows();
    if (std::exchange(needs_scan_, false)) {
      std::rotate(axes_.begin(), axes_.end() - 1, axes_.end());
      scans_ = ++orders_tried == levels_;
    } else if (std::exchange(log_total_, whole.value) < whole.value + kOverestimate) {
      is_done = whole.error < slack_ * kGreatestError || std::exchange(is_strict_, true);
    }
  }
  Posterior posterior;
  posterior.log_evidence = whole.value;
  posterior.error = whole.error;
  for (const Placed* placed : outermost_) collect(*placed, 0, -1, -log_total_, posterior);
  if (!(posterior.error < slack_ * kGreatestError)) {
    throw PosteriorFailure(Reason::kLargeError, posterior.error);
  }
  posterior.error += whole.noise;
  posterior.shape.axes = axes_;
  set_nodes(posterior, points_, values_, kept_);
  return posterior;
}

}  // namespace

Posterior integrate_lines(Surface& surface, const std::vector<Mode>& modes, double slack) {
  return Quadrature(surface, modes, slack).run();
}

}  // namespace sanov::integration
