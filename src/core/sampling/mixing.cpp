#include "mixing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "../family/special.h"

namespace sanov {
namespace {

// Blom's scores. Ties, which a rejected move leaves, share their mean rank.
Matrix normal_scores(const Matrix& draws) {
  Indices order(draws.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](Index a, Index b) { return draws(a) < draws(b); });
  Matrix scores(draws.rows(), draws.cols());
  for (Index first = 0, end = 0; first < draws.size(); first = end) {
    end = first + 1;
    while (end < draws.size() && draws(order[end]) == draws(order[first])) ++end;
    const double rank = static_cast<double>(first + end + 1) / 2;
    const double below = (rank - 0.375) / (static_cast<double>(draws.size()) + 0.25);
    const double score = normal_lower_quantile(std::log(below));
    for (Index i = first; i < end; ++i) scores(order[i]) = score;
  }
  return scores;
}

class Variances {
 public:
  explicit Variances(const Matrix& chains) : centred_(chains.rowwise() - chains.colwise().mean()) {
    const auto size = static_cast<double>(chains.rows());
    const double between = (chains.colwise().mean().array() - chains.mean()).square().sum() /
                           static_cast<double>(chains.cols() - 1);
    within_ = autocovariance(0) * size / (size - 1);
    total_ = autocovariance(0) + between;
  }

  double r_hat() const { return std::sqrt(total_ / within_); }

  // Geyer's initial monotone sequence: pairs of autocorrelations are positive and falling.
  double effective_size() const {
    double time = -1;
    double pair = kInfinity;
    for (Index lag = 0; lag + 1 < centred_.rows(); lag += 2) {
      pair = std::min(pair, autocorrelation(lag) + autocorrelation(lag + 1));
      if (pair <= 0) break;
      time += 2 * pair;
    }
    // Summaries treat the draws as independent, so they are never credited with more.
    return static_cast<double>(centred_.size()) / std::max(time, 1.0);
  }

 private:
  double autocovariance(Index lag) const {
    const Index rows = centred_.rows() - lag;
    return centred_.topRows(rows).cwiseProduct(centred_.bottomRows(rows)).sum() /
           static_cast<double>(centred_.size());
  }

  double autocorrelation(Index lag) const {
    return lag == 0 ? 1 : 1 - (within_ - autocovariance(lag)) / total_;
  }

  Matrix centred_;
  double within_;
  double total_;
};

}  // namespace

Mixing mixing(const Matrix& draws) {
  if (draws.minCoeff() == draws.maxCoeff()) return {};
  // Halves of a chain differ if it still drifts, and folded scores if the spreads do.
  const Matrix scores = normal_scores(MatrixView(draws.data(), draws.rows() / 2, 2 * draws.cols()));
  const Variances bulk(scores);
  const Variances folded(normal_scores(scores.cwiseAbs()));
  return {std::max(bulk.r_hat(), folded.r_hat()), bulk.effective_size()};
}

}  // namespace sanov
