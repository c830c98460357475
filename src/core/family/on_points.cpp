#include <numeric>
#include <utility>

#include "../kernel/kernel.h"
#include "built_in.h"
#include "restricted.h"

namespace sanov {
namespace {

double log_total(const double* values, std::size_t size) {
  return size == 0 ? -kEndless : kernel().log_sum_exp(values, static_cast<std::ptrdiff_t>(size));
}

Traits traits_on(const Traits& traits, std::vector<double> points) {
  std::sort(points.begin(), points.end());
  return traits.confined_to({points.front(), points.back(), false, points});
}

// The log probabilities of the points in increasing order, from weights in the order given.
LogDensity normalised(LogDensity log_weights, const std::vector<double>& points) {
  std::vector<std::size_t> order;
  if (!std::is_sorted(points.begin(), points.end())) {
    order.resize(points.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return points[a] < points[b]; });
  }
  return [log_weights = std::move(log_weights), order, size = points.size()](const double* theta,
                                                                             double* out) {
    log_weights(theta, out);
    if (!order.empty()) {
      const std::vector<double> given(out, out + size);
      for (std::size_t i = 0; i < size; ++i) out[i] = given[order[i]];
    }
    // A large total is rounded too coarsely to leave a sum of one, so the largest goes first.
    const double largest = kernel().range(out, static_cast<std::ptrdiff_t>(size)).most;
    if (largest == -kEndless) return;
    add_constant(size, out, -largest);
    add_constant(size, out, -log_total(out, size));
  };
}

class OnPoints final : public BuiltIn {
 public:
  // `family` is null if the weights come from none.
  OnPoints(LogDensity log_weights, const std::vector<double>& points, const Traits& traits,
           FamilyPointer family)
      : BuiltIn(traits_on(traits, points)),
        log_probabilities_(normalised(std::move(log_weights), points)),
        family_(std::move(family)) {}

  LogDensity density_at(const std::vector<double>& at) const override {
    if (at == points()) return log_probabilities_;
    // A point that is not in the support is sent to one more entry, of no probability.
    const std::size_t size = points().size();
    std::vector<std::size_t> places;
    for (const double x : at) {
      const std::size_t count = count_up_to(x);
      places.push_back(count > 0 && points()[count - 1] == x ? count - 1 : size);
    }
    return
        [log_probabilities = log_probabilities_, places, size](const double* theta, double* out) {
          std::vector<double> all(size + 1, -kEndless);
          log_probabilities(theta, all.data());
          for (std::size_t i = 0; i < places.size(); ++i) out[i] = all[places[i]];
        };
  }

  double log_tail(double x, const double* theta, Side side) const override {
    const std::array<double, 3> edges{-kEndless, x, kEndless};
    double result = 0;
    log_masses(&edges[side == Side::kLower ? 0 : 1], 1, theta, &result);
    return result;
  }

  void log_masses(const double* edges, std::size_t cells, const double* theta,
                  double* out) const override {
    const std::vector<double> all = log_probabilities(theta);
    for (std::size_t cell = 0; cell < cells; ++cell) {
      const std::size_t first = count_up_to(edges[cell]);
      out[cell] =
          std::min(log_total(all.data() + first, count_up_to(edges[cell + 1]) - first), 0.0);
    }
  }

  double quantile(double log_p, const double* theta, Side side) const override {
    return quantile_of(log_probabilities(theta), log_p, side);
  }

  std::vector<double> landmarks(const double* theta) const override {
    const std::vector<double> all = log_probabilities(theta);
    std::vector<double> marks;
    for (const Score& score : landmark_scores()) {
      const double mark = quantile_of(all, score.log_p, score.side);
      if (marks.empty() || mark > marks.back()) marks.push_back(mark);
    }
    return marks;
  }

  void sufficient_statistics(double x, double* out) const override {
    if (family_) family_->sufficient_statistics(x, out);
  }

  std::vector<double> guess(double mean, double sd) const override {
    return family_ ? family_->guess(mean, sd) : std::vector<double>();
  }

 private:
  const std::vector<double>& points() const { return traits().support.points; }

  std::size_t count_up_to(double x) const {
    return static_cast<std::size_t>(std::upper_bound(points().begin(), points().end(), x) -
                                    points().begin());
  }

  std::vector<double> log_probabilities(const double* theta) const {
    std::vector<double> all(points().size());
    log_probabilities_(theta, all.data());
    return all;
  }

  double quantile_of(const std::vector<double>& all, double log_p, Side side) const {
    if (log_p > -kLogTwo) return quantile_of(all, log_complement(log_p), opposite(side));
    const bool is_lower = side == Side::kLower;
    const std::size_t last = all.size() - 1;
    double log_tail = -kEndless;
    for (std::size_t passed = 0; passed < last; ++passed) {
      const std::size_t i = is_lower ? passed : last - passed;
      log_tail = log_sum(log_tail, all[i]);
      if (is_lower ? log_tail >= log_p * (1 + kTailSlack) : log_tail > log_p * (1 - kTailSlack)) {
        return points()[i];
      }
    }
    return is_lower ? points().back() : points().front();
  }

  LogDensity log_probabilities_;
  FamilyPointer family_;
};

}  // namespace

FamilyPointer on_points(const FamilyPointer& family, const std::vector<double>& points) {
  return std::make_shared<OnPoints>(family->density_at(points), points, family->traits(), family);
}

FamilyPointer on_points(LogDensity log_weights, const std::vector<double>& points,
                        const Traits& traits) {
  return std::make_shared<OnPoints>(std::move(log_weights), points, traits, nullptr);
}

}  // namespace sanov
