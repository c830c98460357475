// The distribution function of a finished integral, from the polynomials through its nodes.
#ifndef SANOV_CORE_CUMULATIVE_H
#define SANOV_CORE_CUMULATIVE_H

#include <cstddef>
#include <vector>

#include "line_integral.h"

namespace sanov {

class Cumulative {
 public:
  // `integral` must outlive it, and have some mass.
  Cumulative(const LineIntegral& integral, bool is_whole);

  // As in Family, but not in logs.
  double tail(double x, Side side) const;
  double quantile(double p, Side side) const;

  // From the masses at the nodes alone, which is quicker.
  double rough_quantile(double p, Side side) const;

  // About the error of either tail at `x`.
  double error(double x) const;

  // Quantiles that make good breaks for a rule of this relative `tolerance`.
  std::vector<double> landmarks(double tolerance) const;

  // The middle of each piece that holds more of the mass, for its width, than its neighbours do.
  std::vector<double> peaks() const;

  double spread() const;  // Between the quartiles, roughly.

  // Nearly all the mass, and the spread again on either side.
  Interval surroundings() const;

  std::size_t pieces_with(double least_mass) const;

 private:
  std::size_t piece_at(double x) const;
  std::size_t piece_with(double p, Side side) const;
  double mass(std::size_t piece) const { return masses_[piece]; }
  double mass_between(std::size_t piece, double from, double to) const;

  const std::vector<Segments::Piece>& pieces_;
  const std::vector<double>& shares_;
  bool is_whole_;
  std::vector<double> masses_;
  std::vector<double> below_;  // Each piece, and then all of them.
  std::vector<double> above_;  // From each piece on, and then nothing.
};

}  // namespace sanov

#endif
