#include "region_nodes.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "../family/special.h"
#include "node_tree.h"
#include "region_tails.h"
#include "weighted_density.h"

namespace sanov {
namespace {

using Doubles = std::vector<double>;

// Nodes still see a model if they give its total to within this.
constexpr double kSeen = 0.01;

// With a larger error than this, nodes are laid afresh for the tilt, up to so many times a value.
constexpr double kFarOff = 1e-4;
constexpr int kMostBuilds = 8;

constexpr std::size_t kMostNodes = 3000000;

class RegionNodes : public Nodes {
 public:
  RegionNodes(std::shared_ptr<WeightedDensity> density, RegionTails tails, const double* reference)
      : density_(std::move(density)), tails_(std::move(tails)) {
    theta_.assign(reference, reference + normaliser().model().parameters);
    build();
  }

  std::unique_ptr<Nodes> copy(int level) const override {
    auto other = std::make_unique<RegionNodes>(*this);
    if (level != level_) {
      other->level_ = level;
      other->build();
    }
    return other;
  }

  std::size_t size() const override { return weights_.size(); }
  const Doubles& points() const override { return points_; }
  const Doubles& weights() const override { return weights_; }

  // The minimising type may lie far from the model, and only old nodes can tell where. So those
  // that do not suit the model stay for one solve, and are then laid afresh for its tilt.
  bool aim(const double* theta) override {
    if (std::equal(theta_.begin(), theta_.end(), theta)) return false;
    theta_.assign(theta, theta + theta_.size());
    tilt_.clear();
    builds_ = 0;
    if (!std::isfinite(normaliser().log_total(theta))) return false;
    is_stale_ = tails_.has_cuts() || is_density_singular_ ||
                normaliser().integral(theta).is_singular || !sees_model();
    return is_stale_ && density_->sums().statistic.size == 0 && build();
  }

  // An infinite multiplier only leaves out some nodes.
  void note_tilt(const double* multipliers) override {
    tilt_.assign(multipliers, multipliers + density_->sums().statistic.size);
    for (double& multiplier : tilt_) multiplier = std::isfinite(multiplier) ? multiplier : 0;
  }

  void log_masses(const double* theta, double* out) override {
    const Doubles& log_masses = masses_at(theta);
    std::copy(log_masses.begin(), log_masses.end(), out);
  }

  double error(const double* mass, double noise) override {
    error_ = tree_->error(mass, noise);
    if (is_stale_) return kEndless;
    return error_;
  }

  bool refine(double tolerance) override {
    if ((is_stale_ || (error_ > kFarOff && builds_ < kMostBuilds)) && build()) return true;
    Doubles outer;
    std::vector<NodeTree::Added> added;
    return size() < kMostNodes && tree_->refine(tolerance, outer, added) && complete(added);
  }

  bool refine_around(const std::vector<std::size_t>& nodes) override {
    const bool is_cramped =
        tails_.has_cuts() && std::count(nodes.begin(), nodes.end(), size() - 1) > 0;
    if (is_cramped) tails_.widen();
    if (is_cramped || is_stale_) {
      tilt_.clear();
      return build();
    }
    Doubles outer;
    std::vector<NodeTree::Added> added;
    return size() < kMostNodes && tree_->refine_around(nodes, outer, added) && complete(added);
  }

 private:
  Normaliser& normaliser() const { return density_->normaliser(); }

  Nested nested() const {
    const UserModel& model = normaliser().model();
    const auto integrand = [this](const Doubles& points, std::size_t count, double* out) {
      density_->log_values(theta_.data(), tilt_, points, count, out);
    };
    return {variables_, normaliser().order(), model.tolerance(), integrand,
            model.likely(theta_.data())};
  }

  bool sees_model() {
    const Doubles& log_masses = masses_at(theta_.data());
    const auto add = [](double sum, double log_mass) { return sum + std::exp(log_mass); };
    return std::abs(std::accumulate(log_masses.begin(), log_masses.end(), -1.0, add)) < kSeen;
  }

  // A tilt from poor nodes may have no finite integral. Stale nodes then start from the model's
  // own.
  bool build() {
    ++builds_;
    std::vector<Variable> before = std::exchange(variables_, normaliser().model().variables);
    tails_.cut(theta_.data(), variables_);
    const Branch* like = tree_ ? &tree_->origin() : nullptr;
    BranchPointer found = nested().integrate(like);
    if (found->fault && !tilt_.empty()) {
      tilt_.clear();
      builds_ = kMostBuilds;
      if (is_stale_) found = nested().integrate(like);
    }
    if (found->fault || !found->has_mass()) {
      variables_ = std::move(before);
      return false;
    }
    tree_.emplace(found, variables_.size() - 1);
    if (level_ > 0) tree_->set_level(level_);
    has_kinks_ = found->is_singular;
    is_density_singular_ = normaliser().integral(theta_.data()).is_singular;
    is_stale_ = false;
    return complete({});
  }

  // Where kinks move from line to line, a line that was added must find its own.
  bool complete(const std::vector<NodeTree::Added>& added) {
    for (std::size_t depth = 1; has_kinks_ && depth < variables_.size(); ++depth) {
      std::vector<Task> tasks;
      std::vector<NodeTree*> trees;
      for (const auto& [outer, tree] : added) {
        if (outer.size() != depth) continue;
        tasks.push_back({outer, &tree->origin(), false, {}});
        trees.push_back(tree);
      }
      const std::vector<BranchPointer> lines = nested().solve(tasks);
      for (std::size_t i = 0; i < lines.size(); ++i) {
        if (lines[i]->has_mass()) *trees[i] = NodeTree(lines[i], variables_.size() - 1 - depth);
      }
    }
    weights_.assign(tree_->count(), 1);
    points_.resize(size() * variables_.size());
    std::vector<double*> columns;
    for (const std::size_t k : normaliser().order()) columns.push_back(&points_[k * size()]);
    tree_->write(columns.data(), 0, weights_.data());
    log_masses_.clear();
    return true;
  }

  const Doubles& masses_at(const double* theta) {
    if (log_masses_.empty() || !std::equal(evaluated_.begin(), evaluated_.end(), theta)) {
      evaluated_.assign(theta, theta + theta_.size());
      log_masses_.resize(size());
      normaliser().log_density(theta, points_, log_masses_.data());
      for (std::size_t i = 0; i < size(); ++i) log_masses_[i] += std::log(weights_[i]);
    }
    return log_masses_;
  }

  std::shared_ptr<WeightedDensity> density_;
  RegionTails tails_;
  int level_ = 0;
  Doubles theta_;  // At which they are aimed.
  Doubles tilt_;
  std::vector<Variable> variables_;  // With any cuts.
  std::optional<NodeTree> tree_;
  bool is_stale_ = false;  // They were laid for a model with other kinks, cuts or bulk.
  double error_ = 0;
  int builds_ = 0;
  bool has_kinks_ = false;
  bool is_density_singular_ = false;
  Doubles points_;
  Doubles weights_;
  Doubles evaluated_;  // The parameters of `log_masses_`.
  Doubles log_masses_;
};

}  // namespace

std::unique_ptr<Nodes> region_nodes(const std::shared_ptr<Normaliser>& normaliser, const Sums& sums,
                                    const double* reference) {
  const UserModel& model = normaliser->model();
  for (std::size_t first = 0; first < model.members.size(); first += model.parameters) {
    if (!normaliser->integral(reference).has_mass()) reference = &model.members[first];
  }
  const auto density = std::make_shared<WeightedDensity>(normaliser, sums, reference);
  const RegionTails tails(model, sums, reference, density->centre());
  return std::make_unique<RegionNodes>(density, tails, reference);
}

}  // namespace sanov
