#include "group.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "../likelihood/pool.h"
#include "../posterior/refine.h"

namespace sanov::regression {
namespace {

// A table is compared with the likelihood at so many draws, and one level with the next at fewer.
constexpr Index kChecks = 12;
constexpr Index kLevelChecks = 3;
constexpr int kLastLevel = 4;

// A table is made to the first error, and its draws are kept up to the second.
constexpr double kWantedError = 0.005;
constexpr double kLargestError = 0.025;

// A table is moved if it has no value for more than this share of the draws.
constexpr double kMostMissed = 0.03;

double root_mean_square_error(const Interpolation& table, const Matrix& checks,
                              const Vector& truth) {
  double sum = 0;
  for (Index i = 0; i < truth.size(); ++i) {
    const double value = table(checks.col(i).data());
    if (!std::isnan(value)) sum += std::pow(value - truth[i], 2);
  }
  return std::sqrt(sum / static_cast<double>(truth.size()));
}

double missed_share(const Interpolation& table, const Matrix& draws) {
  double missed = 0;
  for (Index i = 0; i < draws.cols(); ++i) missed += std::isnan(table(draws.col(i).data())) ? 1 : 0;
  return missed / static_cast<double>(draws.cols());
}

}  // namespace

ExactLikelihood::ExactLikelihood(const Term& term, const Parameters& parameters, int level)
    : parameters_(parameters),
      evaluator_(term.evaluator(level)),
      n_(term.traits().n),
      theta_(parameters.typical) {}

double ExactLikelihood::operator()(const double* predictors) {
  for (Index k = 0; k < length(parameters_.links); ++k) {
    const Link& link = parameters_.links[k];
    theta_[parameters_.places[k]] = link.value(predictors[k]);
    // Far out, a parameter rounds to an end of its range.
    if (!std::isfinite(link.predictor(theta_[parameters_.places[k]]))) return -kInfinity;
  }
  const Outcome outcome = (*evaluator_)(theta_.data(), Effort::kFull, true);
  was_rough_ = outcome.is_rough;
  if (outcome.status == Status::kUnverified) return std::nan("");
  if (!is_solved(outcome.status)) return -kInfinity;
  Total total;
  total.add(outcome, n_);
  return total.log_likelihood();
}

void Group::fit_quadratic(const Matrix& draws) {
  std::optional<ExactLikelihood> likelihood;
  const auto f = [&](const double* x) {
    if (const double value = table_(x); !std::isnan(value)) return value;
    if (!likelihood) likelihood.emplace(exact());
    return (*likelihood)(x);
  };
  quadratic = Quadratic(f, draws.rowwise().mean(), scatter_root(draws));
}

void Group::settle_level(const Matrix& checks) {
  for (; term_->traits().has_levels; ++level_) {
    ExactLikelihood coarse = exact();
    ExactLikelihood fine(*term_, *parameters_, level_ + 1);
    double least = kInfinity;
    double greatest = -kInfinity;
    for (Index i = 0; i < kLevelChecks; ++i) {
      const double change = fine(checks.col(i).data()) - coarse(checks.col(i).data());
      if (!std::isfinite(change)) continue;
      least = std::min(least, change);
      greatest = std::max(greatest, change);
    }
    level_error_ = std::max(greatest - least, 0.0);
    if (level_error_ <= kWantedError) return;
    if (level_ == kLastLevel) throw NotConverged(level_error_);
  }
}

bool Group::tabulate(const Matrix& draws) {
  Matrix checks(draws.rows(), kChecks);
  for (Index i = 0; i < kChecks; ++i) checks.col(i) = draws.col(i * draws.cols() / kChecks);
  const bool is_first = step_ == 0;
  const int old_level = level_;
  settle_level(checks);
  ExactLikelihood likelihood = exact();
  Vector truth(kChecks);
  for (Index i = 0; i < kChecks; ++i) truth[i] = likelihood(checks.col(i).data());
  is_rough_ = likelihood.was_rough();
  double error = root_mean_square_error(table_, checks, truth);
  const bool was_good = level_ == old_level && error <= kLargestError;
  const bool has_moved = !table_.is_empty() && missed_share(table_, draws) > kMostMissed;
  if (is_first || has_moved || !was_good) {
    if (is_first) step_ = draws.rows() == 1 ? 0.5 : 1;
    if (!is_first && !was_good && !has_moved) step_ /= 2;
    for (;; step_ /= 2) {
      table_ =
          Interpolation(std::ref(likelihood), draws.rowwise().mean(), scatter_root(draws), step_);
      error = root_mean_square_error(table_, checks, truth);
      if (error <= kWantedError) break;
    }
  }
  error_ = std::hypot(error, level_error_);
  return was_good;
}

}  // namespace sanov::regression
