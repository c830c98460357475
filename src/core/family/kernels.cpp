#include "kernels.h"

#include <cmath>
#include <map>

#include "../kernel/kernel.h"

namespace sanov {
namespace {

using Array = Eigen::ArrayXd;
using Out = Eigen::Map<Array>;

// 0 where `inside` holds, and -Inf off the family's domain.
template <typename Condition>
Array domain(const Condition& inside) {
  return inside.select(Array::Zero(inside.size()), -kInfinity);
}

// Finite everywhere, so that adding domain() never gives NaN.
Array log_or_zero(const Array& x) {
  return x.unaryExpr([](double value) { return value > 0 ? std::log(value) : 0.0; });
}

// log(Gamma(x)) for x > 0, by Stirling's series: std::lgamma() writes to a global.
double log_gamma(double x) {
  double product = 1;
  while (x < 15) {
    product *= x;
    x += 1;
  }
  const double t = 1 / (x * x);
  const double series =
      (1.0 / 12 - t * (1.0 / 360 - t * (1.0 / 1260 - t * (1.0 / 1680 - t / 1188)))) / x;
  return (x - 0.5) * std::log(x) - x + series - std::log(product);
}

// -log(x!) up to a constant, on the counts.
Array inverse_factorial(const Array& x) {
  return x.unaryExpr([](double count) { return count < 0 ? -kInfinity : -log_gamma(count + 1); });
}

// Adds log(ratio ^ power), where 0 ^ 0 is 1.
template <typename Power>
void add_log_power(double ratio, const Power& power, Out& out) {
  if (ratio > 0) {
    out += std::log(ratio) * power;
  } else {
    out += domain(power == 0);
  }
}

// Where `edge` is zero, a density with the factor edge ^ (shape - 1) vanishes unless shape is 1.
void vanish_at_edge(const Array& edge, double shape, Out& out) {
  if (shape != 1) out = (edge == 0).select(-kInfinity, out);
}

LogKernel cauchy(const Array& x) {
  return [x](const double* p, Out out) {
    kernel().log1p_square(x.data(), x.size(), p[0], 1 / p[1], -1, out.data());
  };
}

LogKernel student_t(const Array& x) {
  return [x](const double* p, Out out) {
    const double rate = 1 / (p[2] * std::sqrt(p[0]));
    kernel().log1p_square(x.data(), x.size(), p[1], rate, -(p[0] + 1) / 2, out.data());
  };
}

LogKernel laplace(const Array& x) {
  return [x](const double* p, Out out) { out = (x - p[0]).abs() * (-1 / p[1]); };
}

LogKernel logistic(const Array& x) {
  return [x](const double* p, Out out) {
    const auto distance = (x - p[0]).abs() * (1 / p[1]);
    out = -distance;
    kernel().exp(out.data(), out.size(), 0);
    kernel().log1p(out.data(), out.size(), -2);
    out -= distance;
  };
}

LogKernel normal(const Array& x) {
  return [x](const double* p, Out out) { out = -0.5 * ((x - p[0]) * (1 / p[1])).square(); };
}

LogKernel lognormal(const Array& x) {
  const Array log_x = log_or_zero(x);
  return [log_x, base = Array(domain(x > 0) - log_x)](const double* p, Out out) {
    out = base - 0.5 * ((log_x - p[0]) * (1 / p[1])).square();
  };
}

LogKernel gamma(const Array& x) {
  return [x, log_x = log_or_zero(x), base = domain(x >= 0)](const double* p, Out out) {
    out = base + (p[0] - 1) * log_x - p[1] * x;
    vanish_at_edge(x, p[0], out);
  };
}

LogKernel weibull(const Array& x) {
  return [x, log_x = log_or_zero(x), base = domain(x >= 0)](const double* p, Out out) {
    constexpr double kLargestExponent = 700;
    const auto log_power = p[0] * (log_x - std::log(p[1]));
    out = (x > 0).select(log_power.min(kLargestExponent), -kInfinity);
    kernel().exp(out.data(), out.size(), 0);
    out =
        (log_power > kLargestExponent && x > 0).select(-kInfinity, base + (p[0] - 1) * log_x - out);
    vanish_at_edge(x, p[0], out);
  };
}

LogKernel beta(const Array& x) {
  const Array rest = 1 - x;
  return [x, rest, log_x = log_or_zero(x), log_rest = log_or_zero(rest),
          base = domain(x >= 0 && x <= 1)](const double* p, Out out) {
    out = base + (p[0] - 1) * log_x + (p[1] - 1) * log_rest;
    vanish_at_edge(x, p[0], out);
    vanish_at_edge(rest, p[1], out);
  };
}

LogKernel poisson(const Array& x) {
  return [x, base = inverse_factorial(x)](const double* p, Out out) {
    out = base;
    add_log_power(p[0], x, out);
  };
}

LogKernel negbinomial(const Array& x) {
  return [x, base = inverse_factorial(x)](const double* p, Out out) {
    // Neighbouring counts differ by one factor, which a huge size would lose inside log_gamma().
    const double size = p[0];
    const double scale = 1 / (size + p[1]);
    double rising = 0;
    for (Index i = 0; i < x.size(); ++i) {
      if (x[i] <= 0) {
        rising = 0;
      } else if (i > 0 && x[i] == x[i - 1] + 1) {
        rising += std::log((size + x[i - 1]) * scale);
      } else {
        rising = log_gamma(size + x[i]) - log_gamma(size) + x[i] * std::log(scale);
      }
      out[i] = base[i] + rising;
    }
    add_log_power(p[1], x, out);
  };
}

LogKernel binomial(const Array& x) {
  return [x, base = inverse_factorial(x)](const double* p, Out out) {
    out = base + inverse_factorial(p[0] - x);
    add_log_power(p[1], x, out);
    add_log_power(1 - p[1], p[0] - x, out);
  };
}

}  // namespace

LogKernel family_on(const std::string& name, const Array& points) {
  static const std::map<std::string, LogKernel (*)(const Array&)> families = {
      {"beta", beta},           {"binomial", binomial},       {"cauchy", cauchy},
      {"gamma", gamma},         {"laplace", laplace},         {"logistic", logistic},
      {"lognormal", lognormal}, {"negbinomial", negbinomial}, {"normal", normal},
      {"poisson", poisson},     {"student_t", student_t},     {"weibull", weibull}};
  return families.at(name)(points);
}

}  // namespace sanov
