#include "raw.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

namespace sanov {
namespace {

using Doubles = std::vector<double>;

// Fewer points are quicker to evaluate than to condense.
constexpr Index kWorthCondensing = 100;

// How well the condensed sample must give a mean log density that it was not fitted to.
constexpr double kCondensedAgreement = 1e-12;

MeanAndSd moments_of(const Doubles& points, const Doubles& weights, double extra_variance = 0) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  MeanAndSd moments;
  for (Index i = 0; i < length(points); ++i) moments.mean += weights[i] / total * points[i];
  double variance = 0;
  for (Index i = 0; i < length(points); ++i) {
    const double gap = points[i] - moments.mean;
    variance += weights[i] / total * gap * gap;
  }
  moments.sd = std::sqrt(variance + extra_variance);
  return moments;
}

// The mean log density is `offset` plus that at some points, weighted by `shares`.
struct Sample {
  LogDensity density;
  Vector shares;
  double offset = 0;
  std::function<LogDensity(Index)> density_of_one = nullptr;  // Of the point with that index.

  Vector log_densities(const double* theta) const {
    Vector values(shares.size());
    density(theta, values.data());
    return values;
  }
  double mean(const Vector& log_densities) const { return offset + shares.dot(log_densities); }
};

// Gauss-Jordan elimination on a few rows, whose last column ends as the solution.
void eliminate(Matrix& system) {
  for (Index j = 0; j < system.rows(); ++j) {
    Index pivot = 0;
    system.col(j).tail(system.rows() - j).cwiseAbs().maxCoeff(&pivot);
    system.row(j).swap(system.row(j + pivot));
    system.row(j) /= double{system(j, j)};
    for (Index i = 0; i < system.rows(); ++i) {
      if (i != j) system.row(i) -= double{system(i, j)} * system.row(j);
    }
  }
}

// With k sufficient statistics, k + 1 weighted points that have the sample's means of them have its
// likelihood, up to a constant. Log ratios between members near the data span the same statistics,
// and unlike plain powers they keep their digits when the spread is small beside the mean.
std::optional<Sample> condensed(const Family& family, const Sample& whole, const Doubles& points,
                                const MeanAndSd& moments) {
  const Index size = family.traits().sufficient_statistics + 1;
  const double sd = moments.sd;
  const auto [least, most] = std::minmax_element(points.begin(), points.end());
  const double low = std::max(moments.mean - sd, (*least + moments.mean) / 2);
  const double high = std::min(moments.mean + 2 * sd, (*most + moments.mean) / 2);
  const auto place = [&](Index j, Index last) {
    return low + (high - low) * static_cast<double>(j) / static_cast<double>(last);
  };
  Doubles kept(size);
  for (Index j = 0; j < size; ++j) kept[j] = place(j, size - 1);
  Sample few{family.density_at(kept), Vector::Zero(size)};

  // A row for each member: its log density at the kept points, then its mean in the sample.
  Matrix members(size + 1, size + 1);
  for (Index j = 0; j <= size; ++j) {
    const Doubles theta = family.guess(place(j, size), j % 2 == 0 ? sd : sd / 2);
    if (theta.empty()) return std::nullopt;
    members.row(j).head(size) = few.log_densities(theta.data());
    members(j, size) = whole.mean(whole.log_densities(theta.data()));
  }
  Matrix system = members.topRows(size).rowwise() - members.row(0);
  system.row(0).setOnes();
  eliminate(system);
  few.shares = system.col(size);
  few.offset = members(0, size) - few.mean(members.row(0).head(size));
  const double miss = members(size, size) - few.mean(members.row(size).head(size));
  if (std::abs(miss) < kCondensedAgreement * (1 + std::abs(members(size, size)))) return few;
  return std::nullopt;
}

class RawEvaluator : public Evaluator {
 public:
  RawEvaluator(const Sample& sample, bool is_relative)
      : sample_(sample), is_relative_(is_relative), values_(sample.shares.size()) {}

  Outcome operator()(const double* theta, Effort /*effort*/, bool /*turning*/) override {
    if (last_impossible_) {
      last_impossible_(theta, values_.data());
      if (values_[0] == -kInfinity) return {Status::kInfeasible};
      last_impossible_ = nullptr;
    }
    sample_.density(theta, values_.data());
    const double divergence = -sample_.mean(values_);
    if (std::isfinite(divergence)) {
      return {Status::kOptimal, is_relative_ ? divergence : std::max(divergence, 0.0)};
    }
    const Index impossible =
        std::find(values_.data(), values_.data() + values_.size(), -kInfinity) - values_.data();
    if (impossible == values_.size()) {
      return {divergence == kInfinity ? Status::kInfeasible : Status::kUnverified};
    }
    if (sample_.density_of_one) last_impossible_ = sample_.density_of_one(impossible);
    return {Status::kInfeasible};
  }

 private:
  const Sample& sample_;
  bool is_relative_;
  Vector values_;
  // A point that rules out one parameter value mostly rules out the next, and is quick to try.
  LogDensity last_impossible_;
};

class RawTerm : public Term {
 public:
  RawTerm(FamilyPointer family, const Doubles& points, const Doubles& counts)
      : family_(std::move(family)) {
    const Traits& own = family_->traits();
    traits_.n = std::accumulate(counts.begin(), counts.end(), 0.0);
    traits_.modes = own.modes;
    traits_.is_thread_safe = own.is_thread_safe;
    traits_.is_relative = own.support.is_dense();
    traits_.starts = starts_for(*family_, points, counts);
    sample_ = {family_->density_at(points), VectorView(counts.data(), length(counts)) / traits_.n};
    sample_.density_of_one = [this, points](Index i) { return family_->density_at({points[i]}); };
    if (!traits_.is_relative) {
      for (Index i = 0; i < length(counts); ++i) {
        sample_.offset -= sample_.shares[i] * std::log(sample_.shares[i]);
      }
      traits_.log_constant = -traits_.n * sample_.offset;
    } else if (own.sufficient_statistics > 0 && length(points) > kWorthCondensing) {
      sample_ = condensed(*family_, sample_, points, moments_of(points, counts)).value_or(sample_);
    }
    traits_.cost = sample_.shares.size();
  }

  RawTerm(LogDensity density, const Doubles& counts) {
    traits_.n = std::accumulate(counts.begin(), counts.end(), 0.0);
    traits_.is_thread_safe = false;
    traits_.is_relative = true;
    traits_.cost = length(counts);
    sample_ = {std::move(density), VectorView(counts.data(), length(counts)) / traits_.n};
  }

  const TermTraits& traits() const override { return traits_; }

  std::unique_ptr<Evaluator> evaluator(int /*level*/) const override {
    return std::make_unique<RawEvaluator>(sample_, traits_.is_relative);
  }

 private:
  FamilyPointer family_;
  TermTraits traits_;
  Sample sample_;
};

}  // namespace

TermPointer raw_term(const FamilyPointer& family, const Doubles& points, const Doubles& counts) {
  return std::make_shared<RawTerm>(family, points, counts);
}

TermPointer raw_term(LogDensity density, const Doubles& counts) {
  return std::make_shared<RawTerm>(std::move(density), counts);
}

std::vector<Doubles> starts_for(const Family& family, const Doubles& points, const Doubles& weights,
                                double extra_variance) {
  const auto [mean, sd] = moments_of(points, weights, extra_variance);
  if (!(sd > 0 && sd < kInfinity)) return {};
  Doubles theta = family.guess(mean, sd);
  if (theta.empty()) return {};
  return {std::move(theta)};
}

}  // namespace sanov
