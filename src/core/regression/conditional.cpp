#include "conditional.h"

#include <Eigen/Cholesky>

#include <cmath>
#include <utility>

namespace sanov::regression {
namespace {

// A product of factors below one is moved to its log before it can underflow.
constexpr double kLeastProduct = 1e-30;

}  // namespace

NormalEquations::NormalEquations(const Design& design, const std::vector<Group>& groups) {
  const Covariates& x = design.fixed;
  const Covariates& z = design.varying;
  const Index p = x.size();
  const Index q = z.size();
  fixed.setIdentity(p + 1, p + 1);
  varying.setZero(q, q * design.clusters());
  crossed.setZero(p + 1, q * design.clusters());
  Vector slope(design.predictors());
  for (Index g = 0; g < design.groups(); ++g) {
    const Index j = design.cluster_of[g];
    const Quadratic& own = groups[g].quadratic;
    slope = own.gradient;
    for (Index k = 0; k < slope.size(); ++k) {
      slope += own.curvature.col(k) * (own.centre[k] - design.offsets(k, g));
    }
    // Adds the products of one covariate, whose value is `value`, with some others.
    const auto add = [&](const Covariates& others, Index owner, double value, double* out) {
      for (Index i = 0; value != 0 && i < others.size(); ++i) {
        out[i] += others.values(i, g) * own.curvature(others.owner[i], owner) * value;
      }
    };
    for (Index i = 0; i < p; ++i) {
      add(x, x.owner[i], x.values(i, g), fixed.col(i).data());
      fixed(p, i) += slope[x.owner[i]] * x.values(i, g);
    }
    for (Index a = 0; a < q; ++a) {
      add(z, z.owner[a], z.values(a, g), varying.col(j * q + a).data());
      add(x, z.owner[a], z.values(a, g), crossed.col(j * q + a).data());
      crossed(p, j * q + a) += slope[z.owner[a]] * z.values(a, g);
    }
  }
}

// A cluster has so few effects that plain loops take a fraction of the time of Eigen's products.
bool Conditional::compute(const Design& design, const NormalEquations& equations,
                          const Vector& spread) {
  covariance_ = Covariance(design.blocks, spread);
  const Matrix& scale = covariance_.root;
  const Index p = design.fixed.size();
  const Index q = design.varying.size();
  roots_.resize(q, equations.varying.cols());
  reduced_.setZero(p + 1, roots_.cols());
  log_jacobian_ = 0;
  Vector scaled(q);
  double determinant = 1;
  for (Index first = 0; first < roots_.cols(); first += q) {
    for (Index a = 0; a < q; ++a) {
      double* const column = reduced_.col(first + a).data();
      for (Index i = 0; i < q; ++i) {
        scaled[i] = 0;
        for (Index k = a; k < q; ++k) scaled[i] += equations.varying(i, first + k) * scale(k, a);
        const double* const crossed = equations.crossed.col(first + i).data();
        for (Index k = 0; i >= a && k <= p; ++k) column[k] += scale(i, a) * crossed[k];
      }
      for (Index b = 0; b <= a; ++b) {
        double entry = a == b ? 1 : 0;
        for (Index i = b; i < q; ++i) entry += scale(i, b) * scaled[i];
        for (Index k = 0; k < b; ++k) entry -= roots_(a, first + k) * roots_(b, first + k);
        entry = a == b ? 1 / std::sqrt(entry) : entry * roots_(b, first + b);
        roots_(a, first + b) = entry;
        const double* const earlier = reduced_.col(first + b).data();
        for (Index k = 0; k <= p; ++k) {
          column[k] = a == b ? column[k] * entry : column[k] - entry * earlier[k];
        }
      }
      determinant *= roots_(a, first + a);
    }
    if (determinant < kLeastProduct) log_jacobian_ += std::log(std::exchange(determinant, 1));
  }
  log_jacobian_ += std::log(determinant);
  Matrix precision = equations.fixed;
  if (q > 0) precision.noalias() -= reduced_ * reduced_.transpose();
  const Eigen::LLT<Matrix> factor(precision.topLeftCorner(p, p));
  root_ = factor.matrixL();
  shift_ = precision.row(p).head(p);
  root_.triangularView<Eigen::Lower>().solveInPlace(shift_);
  for (Index i = 0; i < p; ++i) log_jacobian_ -= std::log(root_(i, i));
  return factor.info() == Eigen::Success && std::isfinite(log_jacobian_);
}

Vector Conditional::coefficients(const Vector& scores) const {
  return root_.transpose().triangularView<Eigen::Upper>().solve(shift_ + scores);
}

// Each step is taken for all the clusters at once, since they are many and their effects few.
void Conditional::effects(const Vector& coefficients, const Matrix& scores, Matrix& out,
                          Vector& log_priors) const {
  const Index p = coefficients.size();
  const Index q = scores.rows();
  const Index clusters = scores.cols();
  out.resize(q, clusters);
  log_priors.setZero(clusters);
  for (Index a = q - 1; a >= 0; --a) {
    for (Index j = 0; j < clusters; ++j) {
      const Index column = j * q + a;
      double sum = reduced_(p, column) + scores(a, j);
      for (Index i = 0; i < p; ++i) sum -= reduced_(i, column) * coefficients[i];
      for (Index b = a + 1; b < q; ++b) sum -= roots_(b, column) * out(b, j);
      sum *= roots_(a, column);
      out(a, j) = sum;
      log_priors[j] -= sum * sum / 2;
    }
  }
  for (Index a = q - 1; a >= 0; --a) {
    out.row(a) *= covariance_.root(a, a);
    for (Index b = 0; b < a; ++b) out.row(a) += covariance_.root(a, b) * out.row(b);
  }
}

Vector Conditional::coefficient_scores(const State& state) const {
  return root_.transpose() * state.coefficients - shift_;
}

Matrix Conditional::effect_scores(const State& state) const {
  const Index p = state.coefficients.size();
  const Index q = roots_.rows();
  Matrix scores = state.effects;
  if (q > 0) covariance_.root.triangularView<Eigen::Lower>().solveInPlace(scores);
  for (Index j = 0; j < scores.cols(); ++j) {
    for (Index a = 0; a < q; ++a) {
      const Index column = j * q + a;
      scores(a, j) /= roots_(a, column);
      for (Index b = a + 1; b < q; ++b) scores(a, j) += roots_(b, column) * scores(b, j);
      scores(a, j) += reduced_.col(column).head(p).dot(state.coefficients) - reduced_(p, column);
    }
  }
  return scores;
}

}  // namespace sanov::regression
