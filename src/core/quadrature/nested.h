// An integral over several variables, as lines within lines: the integrand along one variable is
// the integral over those inside it. All the lines of a round share one call of the function.
#ifndef SANOV_CORE_NESTED_H
#define SANOV_CORE_NESTED_H

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "line_integral.h"

namespace sanov {

struct Variable {
  Interval range;
  bool is_whole = false;
  bool is_listed = false;      // Its counts are codes for points, so every one must be a node.
  std::vector<double> places;  // Of some observations, the same ones for each variable.
};

// Writes the log at `count` points, which hold one variable after another.
using Integrand =
    std::function<void(const std::vector<double>& points, std::size_t count, double* out)>;

struct Branch;
using BranchPointer = std::shared_ptr<const Branch>;

// A finished line, with the lines that run through its points.
struct Branch : std::enable_shared_from_this<Branch> {
  explicit Branch(LineIntegral integral) : line(std::move(integral)) {}

  LineIntegral line;
  std::map<double, BranchPointer> inner;  // Those with no mass are left out.
  double error = 0;                       // Relative, and with that of the inner lines.
  bool is_singular = false;  // It has a kink or a pole, or the line through one of its nodes has.
  // The coordinates from this line inwards of a value that is NaN or +Inf where there is mass.
  // They stop short at a line whose integral diverges.
  std::optional<std::vector<double>> fault;

  // For the warm start of other lines.
  std::vector<double> landmarks;
  std::vector<double> peaks;
  double spread = 0;            // Between the quartiles.
  bool is_cold = false;         // It started from a scan.
  std::size_t most_pieces = 0;  // With more than this, its panels are not worth taking over.

  bool has_mass() const { return !landmarks.empty(); }
  const Branch* nearest(double x, double& distance) const;  // Null unless it is nearer than that.
};

// A line to integrate.
struct Task {
  std::vector<double> outer;      // The values of the variables outside it.
  const Branch* like = nullptr;   // A line that is near, at this parameter value or another.
  bool is_same_line = false;      // `like` has the same outer values.
  std::optional<Interval> range;  // A part of the variable's range, and of `like` itself.
  bool is_last_resort = false;    // A scan has found no mass, so this one is far closer.
};

class Nested {
 public:
  // `order` lists the variables from the outermost. `likely` are values near which any variable
  // may have a peak or a kink.
  Nested(const std::vector<Variable>& variables, std::vector<std::size_t> order, double tolerance,
         Integrand integrand, std::vector<double> likely);

  // The whole integral, warm from `like` if that is not null and suits it.
  BranchPointer integrate(const Branch* like) const;

  // The tasks have equally many outer values.
  std::vector<BranchPointer> solve(const std::vector<Task>& tasks) const;

 private:
  enum class Attempt : std::uint8_t { kPanels, kLandmarks, kScan };
  struct Work;

  const Variable& variable(std::size_t depth) const { return variables_[order_[depth]]; }
  Line line(std::size_t depth) const;
  std::vector<double> probes(const Task& task) const;
  std::vector<double> wide_scan(const Variable& variable) const;
  Attempt first_attempt(const Task& task) const;
  LineIntegral begin(const Task& task, Attempt attempt) const;
  void evaluate(const std::vector<Work*>& active) const;
  void descend(const std::vector<Work*>& active) const;
  void finish(Work& work) const;
  std::vector<double> first_centre() const;
  BranchPointer locate() const;

  const std::vector<Variable>& variables_;
  std::vector<std::size_t> order_;
  double tolerance_;
  Integrand integrand_;
  std::vector<double> likely_;
};

// Points go outside counts, and counts outside ranges, where kinks can be located. If `first` is
// given, it is outside them all.
std::vector<std::size_t> nesting_order(const std::vector<Variable>& variables,
                                       std::optional<std::size_t> first = std::nullopt);

}  // namespace sanov

#endif
