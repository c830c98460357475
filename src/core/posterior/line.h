// The integral along one line. It first finds its own peaks, starting from seeds, so that nested
// lines follow funnels and curved ridges; then it lays a lattice around each. It asks for values in
// rounds, so that many lines can share one batch.
#ifndef SANOV_CORE_POSTERIOR_LINE_H
#define SANOV_CORE_POSTERIOR_LINE_H

#include <cstdint>
#include <vector>

#include "lattice.h"
#include "seed.h"

namespace sanov::integration {

class Line {
 public:
  // A line that `scans` looks from end to end for more peaks.
  Line(Seeds seeds, int level, int levels, const Accuracy& accuracy, bool scans);

  // Those from `evaluated()` on are waiting for their values.
  std::vector<Node>& nodes() { return nodes_; }
  const std::vector<Node>& nodes() const { return nodes_; }
  Index evaluated() const { return evaluated_; }

  // Once they have them: adds more nodes, or returns false if the line is finished.
  bool improve();

  // For the inner line through a node; and the peaks that such a line turned out to have.
  Seeds inner_seeds(double z) const;
  void add_neighbour(const Neighbour& neighbour) { neighbours_.push_back(neighbour); }

  const Accuracy& accuracy() const { return accuracy_; }
  const std::vector<Lattice>& lattices() const { return lattices_; }

  // Of a finished line: its peaks, and its integral as the node of an outer line.
  const Seeds& seeds() const { return seeds_; }
  void report(Node& outer) const;

 private:
  enum class Stage : std::uint8_t { kPeaks, kValleys, kLattices };

  void add_probes(const Reals& places, double scale);
  bool is_first_guess_good();
  bool needs_scan(const Peak& peak) const;
  bool probe_for_peaks();
  bool probe_valleys();
  void lay_lattices(bool reuses_probes);
  void update_seeds();
  bool is_negligible(const Peak& peak) const { return peak.log_mass < negligible_; }

  Seeds seeds_;
  int level_;
  int levels_;
  Accuracy accuracy_;
  double negligible_;
  bool scans_;
  bool has_scanned_ = false;
  Stage stage_ = Stage::kPeaks;
  int rounds_ = 0;
  Index evaluated_ = 0;
  std::vector<Node> nodes_;
  std::vector<Neighbour> neighbours_;
  std::vector<Peak> peaks_;
  Reals valleys_;
  std::vector<Lattice> lattices_;
  Mask is_open_;
};

}  // namespace sanov::integration

#endif
