#include "atom.h"

#include <utility>

#include "../family/loops.h"
#include "../family/special.h"

namespace sanov {
namespace {

class AtomNodes final : public Nodes {
 public:
  AtomNodes(FamilyPointer family, std::unique_ptr<Nodes> rest)
      : family_(std::move(family)),
        rest_(std::move(rest)),
        log_atom_(family_->density_at({family_->traits().support.lower})) {
    gather(true);
  }

  std::unique_ptr<Nodes> copy(int level) const override {
    return with_atom(family_, rest_->copy(level));
  }

  std::size_t size() const override { return points_.size(); }
  const std::vector<double>& points() const override { return points_; }
  const std::vector<double>& weights() const override { return weights_; }
  bool aim(const double* theta) override { return gather(rest_->aim(theta)); }

  bool follow(const std::vector<double>& landmarks, double lower, double upper) override {
    return gather(rest_->follow(landmarks, lower, upper));
  }

  void log_masses(const double* theta, double* out) override {
    log_atom_(theta, out);
    rest_->log_masses(theta, out + 1);
    add_constant(rest_->size(), out + 1, log_complement(out[0]));
  }

  double error(const double* mass, double noise) override { return rest_->error(mass + 1, noise); }
  bool refine(double tolerance) override { return gather(rest_->refine(tolerance)); }

  bool split_around(const std::vector<std::size_t>& nodes) override {
    return gather(rest_->split_around(among_rest(nodes)));
  }

  bool refine_around(const std::vector<std::size_t>& nodes) override {
    return gather(rest_->refine_around(among_rest(nodes)));
  }

 private:
  static std::vector<std::size_t> among_rest(const std::vector<std::size_t>& nodes) {
    std::vector<std::size_t> rest;
    for (const std::size_t node : nodes) {
      if (node > 0) rest.push_back(node - 1);
    }
    return rest;
  }

  bool gather(bool has_changed) {
    if (!has_changed) return false;
    points_ = rest_->points();
    points_.insert(points_.begin(), family_->traits().support.lower);
    weights_ = rest_->weights();
    weights_.insert(weights_.begin(), 1);
    return true;
  }

  FamilyPointer family_;
  std::unique_ptr<Nodes> rest_;
  LogDensity log_atom_;
  std::vector<double> points_;
  std::vector<double> weights_;
};

}  // namespace

std::unique_ptr<Nodes> with_atom(FamilyPointer family, std::unique_ptr<Nodes> rest) {
  return std::make_unique<AtomNodes>(std::move(family), std::move(rest));
}

}  // namespace sanov
