#include "censored.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "../kernel/kernel.h"
#include "raw.h"

namespace sanov {
namespace {

// With this many distinct ends, most cells between them are narrow enough for Simpson's rule, and
// densities cost far less than distribution functions.
constexpr std::size_t kManyEnds = 2000;

// Where the midpoint rule agrees with Simpson's to this share, Simpson's is right to its square.
constexpr double kMidpointAgreement = 1e-5;

// A difference of sums keeps enough digits if it is above this share of them, and far from
// underflow.
constexpr double kLeastDifferenceShare = 1e-7;
constexpr double kLeastPlainMass = 1e-280;

constexpr double kLargestLogDensity = 700;

// An interval between two ends, by their places among all. The weight of an entry is negative.
struct Span {
  std::size_t from;
  std::size_t to;
  double share;
};

class CensoredTerm final : public Term {
 public:
  CensoredTerm(FamilyPointer family, const CensoredRows& rows);

  const TermTraits& traits() const override { return traits_; }
  std::unique_ptr<Evaluator> evaluator(int level) const override;

 private:
  friend class CensoredEvaluator;

  void index_ends(const std::vector<std::array<double, 3>>& intervals);

  FamilyPointer family_;
  TermTraits traits_;
  LogDensity exact_density_;
  std::vector<double> exact_shares_;
  std::vector<double> ends_;  // Distinct, and from minus infinity to infinity.
  std::vector<Span> spans_;
  LogDensity cell_density_;  // At each finite end and between each two, if there are many.
};

class CensoredEvaluator final : public Evaluator {
 public:
  explicit CensoredEvaluator(const CensoredTerm& term)
      : term_(term), below_(term.ends_.size()), above_(term.ends_.size()) {}

  Outcome operator()(const double* theta, Effort /*effort*/, bool /*turning*/) override {
    double mean = 0;
    values_.resize(term_.exact_shares_.size());
    if (!values_.empty()) term_.exact_density_(theta, values_.data());
    for (std::size_t i = 0; i < values_.size(); ++i) mean += term_.exact_shares_[i] * values_[i];
    if (mean == -kInfinity) return {Status::kInfeasible};
    if (!term_.spans_.empty()) add_up_cells(theta);
    for (const Span& span : term_.spans_) {
      const double log_mass = log_mass_of(span, theta);
      if (log_mass == -kInfinity) return {Status::kInfeasible};
      mean += span.share * log_mass;
    }
    if (!std::isfinite(mean)) return {Status::kUnverified};
    return {Status::kOptimal, -mean};
  }

 private:
  // Writes the masses of the cells between neighbouring ends, or NaN where they are not yet known.
  void estimate_cells(const double* theta) {
    const std::vector<double>& ends = term_.ends_;
    masses_.assign(ends.size() - 1, std::nan(""));
    if (!term_.cell_density_) return;
    values_.resize(2 * ends.size() - 5);
    const auto size = static_cast<std::ptrdiff_t>(values_.size());
    term_.cell_density_(theta, values_.data());
    if (!(kernel().range(values_.data(), size).most < kLargestLogDensity)) return;
    kernel().exp(values_.data(), size, 0);
    for (std::size_t cell = 1; cell + 2 < ends.size(); ++cell) {
      const double* density = &values_[2 * cell - 2];
      const double simpson = (density[0] + 4 * density[1] + density[2]) / 6;
      if (std::abs(simpson - density[1]) < kMidpointAgreement * simpson)
        masses_[cell] = simpson * (ends[cell + 1] - ends[cell]);
    }
  }

  void add_up_cells(const double* theta) {
    estimate_cells(theta);
    const std::size_t cells = masses_.size();
    for (std::size_t first = 0; first < cells; ++first) {
      std::size_t last = first;
      while (last < cells && std::isnan(masses_[last])) ++last;
      if (last == first) continue;
      term_.family_->log_masses(&term_.ends_[first], last - first, theta, &masses_[first]);
      for (; first < last; ++first) masses_[first] = std::exp(masses_[first]);
    }
    for (std::size_t cell = 0; cell < cells; ++cell) {
      below_[cell + 1] = below_[cell] + masses_[cell];
      above_[cells - cell - 1] = above_[cells - cell] + masses_[cells - cell - 1];
    }
  }

  double log_mass_of(const Span& span, const double* theta) const {
    const bool is_low = below_[span.to] < above_[span.from];
    const double whole = is_low ? below_[span.to] : above_[span.from];
    const double mass = whole - (is_low ? below_[span.from] : above_[span.to]);
    if (mass > kLeastPlainMass && mass > kLeastDifferenceShare * whole) return std::log(mass);
    const std::array<double, 2> edges{term_.ends_[span.from], term_.ends_[span.to]};
    double log_mass = 0;
    term_.family_->log_masses(edges.data(), 1, theta, &log_mass);
    return log_mass;
  }

  const CensoredTerm& term_;
  std::vector<double> values_;
  std::vector<double> masses_;
  std::vector<double> below_;
  std::vector<double> above_;
};

// A value that stands for a row, to start a search.
double typical_value(double left, double right) {
  if (std::isinf(left) || std::isinf(right)) return std::isinf(left) ? right : left;
  return left + (right - left) / 2;
}

CensoredTerm::CensoredTerm(FamilyPointer family, const CensoredRows& rows)
    : family_(std::move(family)) {
  const Traits& own = family_->traits();
  for (const double count : rows.count) traits_.n += count;
  std::vector<double> exact;
  std::vector<std::array<double, 3>> intervals;
  std::vector<double> typical;
  std::vector<double> weights;
  double within = 0;
  for (std::size_t i = 0; i < rows.count.size(); ++i) {
    const double share = rows.count[i] / traits_.n;
    const double width = rows.right[i] - rows.left[i];
    if (width == 0) {
      exact.push_back(rows.left[i]);
      exact_shares_.push_back(share);
    } else {
      intervals.push_back({rows.left[i], rows.right[i], share});
    }
    if (!rows.entry.empty() && rows.entry[i] > -kInfinity)
      intervals.push_back({rows.entry[i], kInfinity, -share});
    if (const double x = typical_value(rows.left[i], rows.right[i]); std::isfinite(x)) {
      typical.push_back(x);
      weights.push_back(share);
      if (std::isfinite(width)) within += share * width * width * kUniformVariance;
    }
  }
  exact_density_ = family_->density_at(exact);
  index_ends(intervals);
  traits_.modes = rows.entry.empty() ? own.modes : std::max(own.modes, Modes::kFew);
  traits_.is_thread_safe = own.is_thread_safe;
  traits_.is_relative = true;
  traits_.starts = starts_for(*family_, typical, weights, within);
  traits_.cost = length(exact) + 4 * length(ends_) + 2 * length(spans_);
}

// Each of the `intervals` is two ends and a share.
void CensoredTerm::index_ends(const std::vector<std::array<double, 3>>& intervals) {
  ends_ = {-kInfinity, kInfinity};
  for (const auto& [left, right, share] : intervals) ends_.insert(ends_.end(), {left, right});
  std::sort(ends_.begin(), ends_.end());
  ends_.erase(std::unique(ends_.begin(), ends_.end()), ends_.end());
  const auto place = [&](double end) -> std::size_t {
    return std::lower_bound(ends_.begin(), ends_.end(), end) - ends_.begin();
  };
  for (const auto& [left, right, share] : intervals)
    spans_.push_back({place(left), place(right), share});
  if (ends_.size() < kManyEnds || !family_->traits().support.is_dense()) return;
  std::vector<double> points{ends_[1]};
  for (std::size_t i = 2; i + 1 < ends_.size(); ++i)
    points.insert(points.end(), {typical_value(ends_[i - 1], ends_[i]), ends_[i]});
  cell_density_ = family_->density_at(points);
}

std::unique_ptr<Evaluator> CensoredTerm::evaluator(int /*level*/) const {
  return std::make_unique<CensoredEvaluator>(*this);
}

}  // namespace

TermPointer censored_term(FamilyPointer family, const CensoredRows& rows) {
  return std::make_shared<CensoredTerm>(std::move(family), rows);
}

}  // namespace sanov
