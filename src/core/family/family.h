// A family of distributions of one variable. Other code asks for its traits, never for its name.
#ifndef SANOV_CORE_FAMILY_H
#define SANOV_CORE_FAMILY_H

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace sanov {

enum class Side : std::uint8_t { kLower, kUpper };

constexpr Side opposite(Side side) { return side == Side::kLower ? Side::kUpper : Side::kLower; }

// Where the observations can lie.
struct Support {
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
  bool is_whole = false;       // Only the whole numbers from `lower` to `upper`.
  std::vector<double> points;  // If there are any, only these, in increasing order.

  bool is_dense() const { return !is_whole && points.empty(); }
};

// How many modes a likelihood may have, and so how hard a search must look for them.
enum class Modes : std::uint8_t { kOne, kFew, kAny };

// One that diverges is infinite, and a mean that diverges both ways is NaN.
struct MeanAndSd {
  double mean = 0;
  double sd = 0;
};

struct Traits {
  int parameters = 0;
  Support support;
  // An exponential family has this many sufficient statistics; any other has none.
  int sufficient_statistics = 0;
  // A sum of observations is from the same family: see sum_parameters().
  bool holds_sums = false;
  // A sample's squares about its mean add up to the variance times a chi-squared, whatever that
  // mean.
  bool has_chi_squared_spread = false;
  // Of the likelihood of observations, exact or in intervals.
  Modes modes = Modes::kAny;
  // A user's R function can be called only on the main thread.
  bool is_thread_safe = true;
  // The parameters of a member whose tails are of the heaviest kind that the family has, or of
  // several in turn if it is not known which.
  std::vector<double> heaviest_tails;

  // Those of the same family on part of its support.
  Traits confined_to(Support part) const {
    Traits traits = *this;
    traits.support = std::move(part);
    if (sufficient_statistics == 0) traits.modes = Modes::kAny;
    traits.holds_sums = traits.has_chi_squared_spread = false;
    return traits;
  }
};

// Writes the normalised log density at some fixed points, for the parameters `theta`.
using LogDensity = std::function<void(const double* theta, double* out)>;

// The sum of the log kernel over some fixed observations, for the parameters `theta`.
using KernelSum = std::function<double(const double* theta)>;

class Family {
 public:
  Family() = default;
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;
  virtual ~Family() = default;

  virtual const Traits& traits() const = 0;

  // Does once whatever does not depend on the parameters. Points off the support get -Inf, and
  // so does a pole at its end, which has no mass.
  virtual LogDensity density_at(const std::vector<double>& points) const = 0;

  // log P(X <= x) on the lower side, and log P(X > x) on the upper, with full relative precision.
  virtual double log_tail(double x, const double* theta, Side side) const = 0;

  // Writes log P(edges[i] < X <= edges[i + 1]) for each of the cells, from whichever tail keeps its
  // digits. The edges do not decrease, and may be infinite.
  virtual void log_masses(const double* edges, std::size_t cells, const double* theta,
                          double* out) const;

  // The inverse of log_tail(): the least x that has that much mass up to it, or no more above it.
  // By default it is found by a search that starts from the landmarks.
  virtual double quantile(double log_p, const double* theta, Side side) const;

  // Points that divide the bulk of the mass into smooth stretches, in increasing order. They only
  // start a quadrature, so they may be rough, and must be cheap.
  virtual std::vector<double> landmarks(const double* theta) const = 0;

  // Where the density jumps or has a corner, inside the support.
  virtual std::vector<double> kinks(const double* /*theta*/) const { return {}; }

  virtual void sufficient_statistics(double /*x*/, double* /*out*/) const {}

  // Needed only where the traits say so.
  virtual std::vector<double> sum_parameters(double /*n*/, const double* /*theta*/) const {
    return {};
  }

  // Closed forms. Without them, these are found by quadrature.
  virtual std::optional<MeanAndSd> moments(const double* /*theta*/) const { return {}; }
  virtual std::optional<double> gini(const double* /*theta*/) const { return {}; }

  // A family on a range may have an atom at its lower end. The density there is the atom's mass,
  // which counts as lying just inside the range. This is then the family of the other values, and
  // it takes the same `theta`.
  virtual std::shared_ptr<const Family> beyond_atom() const { return nullptr; }

  // Roughly the parameters of data with this mean and SD, to start a search; empty if unknown.
  virtual std::vector<double> guess(double /*mean*/, double /*sd*/) const { return {}; }

  // The log kernel is the log density less this. Sketches store sums of kernels with their
  // constants, and databases compute them, so a family's choice must never change.
  virtual double log_constant(const double* /*theta*/) const { return 0; }

  // For observations strictly inside the support, which must outlive the result. It is for use on
  // one thread.
  virtual KernelSum kernel_sum(const std::vector<double>& x) const;
};

using FamilyPointer = std::shared_ptr<const Family>;

}  // namespace sanov

#endif
