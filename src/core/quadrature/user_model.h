// A user's density of independent data on an infinite support, and its integral.
#ifndef SANOV_CORE_USER_MODEL_H
#define SANOV_CORE_USER_MODEL_H

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "nested.h"

namespace sanov {

struct UserModel {
  std::vector<Variable> variables;
  int parameters = 0;
  std::vector<double> members;    // The parameters of a few that differ widely, in turn.
  std::vector<double> constants;  // The numbers in its code, at which it may have a peak or a kink.

  // Writes the log density, up to a constant, at `count` points that hold one variable after
  // another. NaN and +Inf make it throw, unless the points are only a `probe`.
  std::function<void(const double* theta, const std::vector<double>& points, std::size_t count,
                     bool probe, double* out)>
      log_kernel;

  // Optional, for one variable: writes P(X <= x) at `count` finite points. The density must then be
  // normalised as this is, and needs no integral.
  std::function<void(const double* theta, const double* x, std::size_t count, double* out)> cdf;

  // Throws the error that says so.
  std::function<void(const double* theta)> has_no_integral;

  double n = 1;  // How many times an error in its total counts.

  // Relative: as small as is cheap, or as `n` needs.
  double tolerance() const;

  // Of the lines of `nested` at `theta`.
  std::vector<double> likely(const double* theta) const;
};

// The integral at one parameter value after another, each warm from the last.
class Normaliser {
 public:
  // `first` is the outermost variable.
  Normaliser(UserModel model, double tolerance, std::optional<std::size_t> first = std::nullopt);

  const UserModel& model() const { return model_; }
  const std::vector<std::size_t>& order() const { return order_; }
  Nested nested(const double* theta) const;

  // It lasts until the next call with another value. Throws if the density is at fault.
  const Branch& integral(const double* theta);

  // -Inf if there is no mass, and NaN if the integral has not converged.
  double log_total(const double* theta);

  // Normalised, at points on the support.
  void log_density(const double* theta, const std::vector<double>& points, double* out);

  // For an integral over a part of the support, whose probability is `log_share`.
  bool has_converged(const Branch& branch, double log_share = 0) const;

 private:
  UserModel model_;
  double tolerance_;
  std::vector<std::size_t> order_;
  std::vector<double> theta_;
  BranchPointer integral_;
  BranchPointer start_;  // The last that had any mass.
};

}  // namespace sanov

#endif
