// The proposal of importance sampling: a mixture of Student's t distributions on the logits.
#ifndef SANOV_CORE_PROPOSAL_H
#define SANOV_CORE_PROPOSAL_H

#include <vector>

#include "mode.h"

namespace sanov::integration {

class Proposal {
 public:
  explicit Proposal(const std::vector<Mode>& modes);

  // A draw takes this many uniforms, the last of which chooses the component. It overwrites them
  // with its scores, and returns the component.
  Index uniforms_per_draw() const;
  Index draw(double* uniforms, Reals& z) const;

  double log_density(const Reals& z) const;

  // The root of the scale matrix of the component that is likeliest to have drawn `z`.
  const Square& root_near(const Reals& z) const;

  // Adds components where the `log_ratios` of the target to the proposal are greatest, and takes a
  // few steps of the EM algorithm on the weighted points.
  void refit(const std::vector<Reals>& points, const Reals& weights, Reals log_ratios);

 private:
  struct Component {
    double share;
    Reals centre;
    Square root;
    double log_height = 0;
  };

  void normalise();
  double log_density(const Component& component, const Reals& z, double* scores) const;
  void refit(Component& component, const std::vector<Reals>& points, const Reals& weights,
             const Reals& log_densities) const;

  Index dimension_;
  std::vector<Component> components_;
};

}  // namespace sanov::integration

#endif
