#include "user_family.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "../family/special.h"
#include "cumulative.h"

namespace sanov {
namespace {

constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();

// A quantile is interpolated if its tail is then right to this share.
constexpr double kInterpolatedTail = 1e-5;

// The landmarks are the breaks between these tails.
constexpr double kLandmarkTail = 1e-11;

// A difference of a distribution function's values has enough digits above this share of them.
constexpr double kLeastDifference = 1e-9;

constexpr std::size_t kMostRemembered = 1024;

class UserFamily : public Family {
 public:
  explicit UserFamily(std::shared_ptr<Normaliser> normaliser) : normaliser_(std::move(normaliser)) {
    const UserModel& model = normaliser_->model();
    const Variable& own = model.variables[normaliser_->order().front()];
    traits_.parameters = model.parameters;
    traits_.support = {own.range.lower, own.range.upper, own.is_whole, {}};
    traits_.heaviest_tails = model.members;
    traits_.is_thread_safe = false;
  }

  const Traits& traits() const override { return traits_; }

  LogDensity density_at(const std::vector<double>& points) const override {
    const Support& support = traits_.support;
    std::vector<std::size_t> rows;
    std::vector<double> inside;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double x = points[i];
      if (x < support.lower || x > support.upper || !std::isfinite(x)) continue;
      if (support.is_whole && x != std::round(x)) continue;
      rows.push_back(i);
      inside.push_back(x);
    }
    return [this, rows, inside, count = points.size()](const double* theta, double* out) {
      std::vector<double> values(inside.size());
      log_densities(theta, inside, values.data());
      std::fill_n(out, count, -kEndless);
      for (std::size_t i = 0; i < rows.size(); ++i) out[rows[i]] = values[i];
    };
  }

  double log_tail(double x, const double* theta, Side side) const override {
    const double edges[] = {-kEndless, x, kEndless};
    double log_mass = 0;
    log_masses(side == Side::kLower ? edges : edges + 1, 1, theta, &log_mass);
    return log_mass;
  }

  // Each cell has an integral of its own, so that the least of them keeps its digits.
  void log_masses(const double* edges, std::size_t cells, const double* theta,
                  double* out) const override {
    const double total = normaliser_->log_total(theta);
    std::fill_n(out, cells, total);
    if (!std::isfinite(total)) return;
    std::fill_n(out, cells, -kEndless);
    const Branch& whole = normaliser_->integral(theta);
    const Support& support = traits_.support;
    std::vector<Task> tasks;
    std::vector<std::size_t> held;
    for (std::size_t i = 0; i < cells; ++i) {
      Interval cell{edges[i], edges[i + 1]};
      for (const Side side : kSides) {
        if (std::abs(cell[side]) > kFarOut) cell[side] = std::copysign(kEndless, cell[side]);
      }
      if (support.is_whole) cell = {std::floor(cell.lower) + 1, std::floor(cell.upper)};
      cell = {std::max(cell.lower, support.lower), std::min(cell.upper, support.upper)};
      const bool is_one_count = support.is_whole && cell.upper - cell.lower == 0;
      if (!(cell.lower < cell.upper) && !is_one_count) continue;
      tasks.push_back({{}, &whole, false, cell});
      held.push_back(i);
    }
    const std::vector<BranchPointer> parts = normaliser_->nested(theta).solve(tasks);
    for (std::size_t i = 0; i < held.size(); ++i) {
      const double log_share = parts[i]->line.log_total() - total;
      const bool is_known =
          log_share < kEndless && normaliser_->has_converged(*parts[i], log_share);
      out[held[i]] = is_known ? std::min(log_share, 0.0) : kNoNumber;
    }
  }

  double quantile(double log_p, const double* theta, Side side) const override {
    if (!std::isfinite(normaliser_->log_total(theta))) return kNoNumber;
    if (log_p > -kLogTwo) return quantile(log_complement(log_p), theta, opposite(side));
    const Cumulative cumulative(normaliser_->integral(theta).line, traits_.support.is_whole);
    const double p = std::exp(log_p);
    const double x = cumulative.quantile(p, side);
    const bool is_precise =
        !traits_.support.is_whole && cumulative.error(x) < kInterpolatedTail * p;
    return is_precise ? x : Family::quantile(log_p, theta, side);
  }

  std::vector<double> landmarks(const double* theta) const override {
    const Branch& whole = normaliser_->integral(theta);
    if (!whole.has_mass()) return {};
    const Cumulative cumulative(whole.line, traits_.support.is_whole);
    const Interval bulk{cumulative.rough_quantile(kLandmarkTail, Side::kLower),
                        cumulative.rough_quantile(kLandmarkTail, Side::kUpper)};
    std::vector<double> landmarks{bulk.lower};
    for (const double x : whole.line.segments().breaks()) {
      if (bulk.holds(x)) landmarks.push_back(traits_.support.is_whole ? std::floor(x) : x);
    }
    landmarks.push_back(bulk.upper);
    return landmarks;
  }

  std::vector<double> kinks(const double* theta) const override {
    std::vector<double> kinks;
    for (const Kink& kink : normaliser_->integral(theta).line.segments().kinks()) {
      kinks.push_back(kink.x);
    }
    return kinks;
  }

  // With no mass at all, the density stays zero.
  double log_constant(const double* theta) const override {
    const double total = normaliser_->log_total(theta);
    return total == -kEndless ? 0 : -total;
  }

 protected:
  virtual void log_densities(const double* theta, const std::vector<double>& x, double* out) const {
    if (normaliser_->order().size() == 1) return normaliser_->log_density(theta, x, out);
    std::vector<Task> tasks;
    for (const double value : x) {
      double distance = kEndless;
      tasks.push_back({{value}, normaliser_->integral(theta).nearest(value, distance), false, {}});
    }
    for (const BranchPointer& line : normaliser_->nested(theta).solve(tasks)) {
      *out++ = line->line.log_total() + log_constant(theta);
    }
  }

  std::shared_ptr<Normaliser> normaliser_;

 private:
  Traits traits_;
};

// One whose distribution function is given.
class ClosedFormFamily : public UserFamily {
 public:
  using UserFamily::UserFamily;

  void log_masses(const double* edges, std::size_t cells, const double* theta,
                  double* out) const override {
    const std::vector<double> below = shares_below({edges, edges + cells + 1}, theta);
    const double log_total = std::log(below.back() - below.front());
    for (std::size_t i = 0; i < cells; ++i) {
      const double mass = below[i + 2] - below[i + 1];
      // Near one, a distribution function has no digits left for the upper tail.
      const bool is_lost =
          edges[i + 1] > edges[i] && !(mass > kLeastDifference * below[i + 2]) && below[i + 2] > 0;
      if (is_lost && edges[i] < traits().support.upper) {
        UserFamily::log_masses(edges + i, 1, theta, out + i);
      } else {
        out[i] = mass > 0 ? std::log(mass) - log_total : -kEndless;
      }
    }
  }

 private:
  // At the lower end of the support, then at `x`, and then at the upper end.
  std::vector<double> shares_below(std::vector<double> x, const double* theta) const {
    const Support& support = traits().support;
    const double start = support.lower - (support.is_whole ? 1 : 0);
    x.insert(x.begin(), start);
    x.push_back(support.upper);
    std::vector<double> finite;
    for (double& at : x) {
      at = std::clamp(support.is_whole ? std::floor(at) : at, start, support.upper);
      if (std::isfinite(at)) finite.push_back(at);
    }
    std::vector<double> values(finite.size());
    if (!finite.empty())
      normaliser_->model().cdf(theta, finite.data(), finite.size(), values.data());
    const double* value = values.data();
    for (double& at : x) at = std::isfinite(at) ? *value++ : (at > 0 ? 1 : 0);
    return x;
  }

  void log_densities(const double* theta, const std::vector<double>& x,
                     double* out) const override {
    if (x.empty()) return;
    normaliser_->model().log_kernel(theta, x, x.size(), true, out);
    const std::vector<double> ends = shares_below({}, theta);
    const double total = ends.back() - ends.front();
    // Only the integral can tell a formula that overflows far out from one that is at fault.
    if (!(total > kLeastDifference * ends.back()) ||
        !std::all_of(out, out + x.size(), [](double value) { return value < kEndless; }))
      return UserFamily::log_densities(theta, x, out);
    for (std::size_t i = 0; i < x.size(); ++i) out[i] -= std::log(total);
  }
};

class MarginalFamily : public UserFamily {
 public:
  using UserFamily::UserFamily;

  void log_masses(const double* edges, std::size_t cells, const double* theta,
                  double* out) const override {
    const Cumulative* own = cumulative(theta);
    if (own == nullptr) return UserFamily::log_masses(edges, cells, theta, out);
    for (std::size_t i = 0; i < cells; ++i) {
      const double mass = own->tail(edges[i + 1], Side::kLower) - own->tail(edges[i], Side::kLower);
      out[i] = std::log(std::max(mass, 0.0));
    }
  }

  double quantile(double log_p, const double* theta, Side side) const override {
    if (log_p > -kLogTwo) return quantile(log_complement(log_p), theta, opposite(side));
    const Cumulative* own = cumulative(theta);
    return own == nullptr ? kNoNumber : own->quantile(std::exp(log_p), side);
  }

 private:
  // Null if there is none. A mixture comes back to each of its members several times.
  const Cumulative* cumulative(const double* theta) const {
    const std::vector<double> key(theta, theta + traits().parameters);
    if (const auto found = known_.find(key); found != known_.end()) return &found->second.second;
    if (!std::isfinite(normaliser_->log_total(theta))) return nullptr;
    if (known_.size() >= kMostRemembered) known_.clear();
    auto line = std::make_unique<LineIntegral>(normaliser_->integral(theta).line);
    Cumulative own(*line, traits().support.is_whole);
    return &known_.try_emplace(key, std::move(line), std::move(own)).first->second.second;
  }

  mutable std::map<std::vector<double>, std::pair<std::unique_ptr<LineIntegral>, Cumulative>>
      known_;
};

}  // namespace

FamilyPointer user_family(std::shared_ptr<Normaliser> normaliser) {
  if (normaliser->model().cdf) return std::make_shared<ClosedFormFamily>(std::move(normaliser));
  return std::make_shared<UserFamily>(std::move(normaliser));
}

FamilyPointer marginal_family(const UserModel& model, std::size_t variable, double tolerance) {
  return std::make_shared<MarginalFamily>(std::make_shared<Normaliser>(model, tolerance, variable));
}

}  // namespace sanov
