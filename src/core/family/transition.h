// The step of a chain on a range: the density of the next value, given the last.
#ifndef SANOV_CORE_TRANSITION_H
#define SANOV_CORE_TRANSITION_H

#include <cstddef>
#include <memory>
#include <vector>

#include "family.h"

namespace sanov::chain {

using Doubles = std::vector<double>;

struct Steps {
  Doubles from;
  Doubles to;

  std::size_t size() const { return to.size(); }
  void add(double last, double next) {
    from.push_back(last);
    to.push_back(next);
  }
};

// The median of a distribution, and the SD of a normal with its interquartile range.
struct Spread {
  double centre = 0;
  double scale = 1;
};

// The interquartile range of the standard normal.
constexpr double kNormalIqr = 1.3489795003921634;

// Distances from a centre, in units of the scale.
struct Reach {
  double below;
  double above;
};

class Transition {
 public:
  Transition(Support support, bool is_thread_safe)
      : support_(std::move(support)), is_thread_safe_(is_thread_safe) {}
  Transition(const Transition&) = delete;
  Transition& operator=(const Transition&) = delete;
  virtual ~Transition() = default;

  const Support& support() const { return support_; }
  bool is_thread_safe() const { return is_thread_safe_; }

  // The log density, up to a function of `from`.
  virtual Doubles log_kernel(const Steps& steps, const double* theta) const = 0;

  virtual Doubles log_density(const Steps& steps, const double* theta) const = 0;

  // Roughly where the next value falls. A search starts from `guesses`, if there are any.
  virtual std::vector<Spread> locate(const Doubles& from, const double* theta,
                                     std::vector<Spread> guesses) const = 0;

  // How far the next value goes with probability exp(log_p), on each side of where it is located.
  virtual Reach reach(double from, Spread spread, const double* theta, double log_p) const = 0;

  // Adds the next values at which the density is known to have a corner.
  virtual void add_kinks(double /*from*/, const double* /*theta*/, Doubles& /*places*/) const {}

 private:
  Support support_;
  bool is_thread_safe_;
};

using TransitionPointer = std::shared_ptr<const Transition>;

// to = mean + coef * (from - mean) + scale * noise, renormalised on the support. Its `theta` is
// coef, scale and mean, and then the noise's shape, which its family takes before a location and a
// scale.
TransitionPointer autoregression(FamilyPointer noise, Support support);

}  // namespace sanov::chain

#endif
