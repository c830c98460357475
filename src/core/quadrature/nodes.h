// A model on the nodes of an adaptive quadrature, as the projection sees it: a line, the counts, or
// a region of several variables.
#ifndef SANOV_CORE_NODES_H
#define SANOV_CORE_NODES_H

#include <cstddef>
#include <memory>
#include <vector>

namespace sanov {

// The methods that may change the points return whether they did.
class Nodes {
 public:
  Nodes() = default;
  Nodes(const Nodes&) = default;
  Nodes& operator=(const Nodes&) = delete;
  virtual ~Nodes() = default;

  // Each level halves every panel.
  virtual std::unique_ptr<Nodes> copy(int level) const = 0;

  virtual std::size_t size() const = 0;
  virtual const std::vector<double>& points() const = 0;  // One variable after another.
  virtual const std::vector<double>& weights() const = 0;

  // Makes sure that the nodes see the bulk of the model at `theta`, and respect its kinks.
  virtual bool aim(const double* theta) = 0;

  // For a sample of one variable whose place is not known beforehand: sees the bulk of it at these
  // `landmarks`, and has no nodes beyond the limits `lower` and `upper`, until the next call.
  virtual bool follow(const std::vector<double>& /*landmarks*/, double /*lower*/,
                      double /*upper*/) {
    return false;
  }

  // The model's normalised log density times the weight, at each node.
  virtual void log_masses(const double* theta, double* out) = 0;

  // The masses that error() gets next are the model's times exp(multipliers . h), or roughly so.
  virtual void note_tilt(const double* /*multipliers*/) {}

  // As in Rule.
  virtual double error(const double* mass, double noise) = 0;
  virtual bool refine(double tolerance) = 0;
  virtual bool split_around(const std::vector<std::size_t>& /*nodes*/) { return false; }
  virtual bool refine_around(const std::vector<std::size_t>& nodes) = 0;
};

}  // namespace sanov

#endif
