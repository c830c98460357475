#include "glue_family.h"

#include <stdexcept>
#include <string>

#include "core/family/mixture.h"
#include "core/family/registry.h"
#include "core/family/restricted.h"
#include "core/family/special.h"
#include "glue_density.h"

namespace glue {
namespace {

using Doubles = std::vector<double>;

sanov::FamilyPointer unrestricted(const Rcpp::List& description) {
  const auto name = Rcpp::as<std::string>(description["name"]);
  SEXP given = field(description, "components");
  if (given == R_NilValue) {
    return sanov::built_in_family(name, Rcpp::as<sanov::ParameterNames>(description["parameters"]));
  }
  std::vector<sanov::FamilyPointer> components;
  for (SEXP component : Rcpp::List(given)) components.push_back(family(component));
  return name == "mixture" ? sanov::mixture(components) : sanov::zero_inflated(components.at(0));
}

sanov::FamilyPointer built_in(const Rcpp::List& description) {
  const sanov::FamilyPointer family = unrestricted(description);
  if (description.containsElementNamed("points")) {
    return sanov::on_points(family, Rcpp::as<Doubles>(description["points"]));
  }
  const auto range = Rcpp::as<Doubles>(description["range"]);
  return sanov::truncated(family, range[0], range[1]);
}

// Its one parameter is the number of a column.
sanov::FamilyPointer table(const Rcpp::List& description) {
  const auto points = Rcpp::as<Doubles>(description["points"]);
  const auto column = [table = REAL_RO(description["table"]), rows = points.size()](
                          const double* theta, double* out) {
    std::copy_n(table + rows * (static_cast<std::size_t>(theta[0]) - 1), rows, out);
  };
  sanov::Traits traits;
  traits.parameters = 1;
  return sanov::on_points(column, points, traits);
}

sanov::FamilyPointer weights(const Rcpp::List& description) {
  sanov::Traits traits;
  traits.parameters = Rcpp::as<int>(description["parameters"]);
  traits.is_thread_safe = false;
  const auto call = [log_weights = Rcpp::Function(description["log_weights"]),
                     count = traits.parameters](const double* theta, double* out) {
    const Rcpp::NumericVector values = log_weights(Rcpp::NumericVector(theta, theta + count));
    std::copy(values.begin(), values.end(), out);
  };
  return sanov::on_points(call, Rcpp::as<Doubles>(description["points"]), traits);
}

// A matrix with a column for each row of `thetas`, which `write(theta, column)` fills.
template <class Write>
Rcpp::NumericMatrix by_value(const sanov::Family& family, const Rcpp::NumericMatrix& thetas,
                             std::size_t rows, const Write& write) {
  constexpr int kValuesPerCheck = 256;
  if (thetas.ncol() != family.traits().parameters) {
    throw std::invalid_argument("The family has another number of parameters.");
  }
  Rcpp::NumericMatrix result(static_cast<int>(rows), thetas.nrow());
  Doubles theta(thetas.ncol());
  for (int value = 0; value < thetas.nrow(); ++value) {
    if ((value + 1) % kValuesPerCheck == 0) Rcpp::checkUserInterrupt();
    for (int j = 0; j < thetas.ncol(); ++j) theta[j] = thetas(value, j);
    write(theta.data(), result.begin() + rows * value);
  }
  return result;
}

}  // namespace

sanov::FamilyPointer family(SEXP description) {
  const Rcpp::List fields(description);
  const auto kind = Rcpp::as<std::string>(fields["kind"]);
  if (kind == "built_in") return built_in(fields);
  if (kind == "table") return table(fields);
  if (kind == "density") return user_family(fields);
  if (kind == "weights") return weights(fields);
  throw std::invalid_argument("The core has no family of kind " + kind + ".");
}

std::vector<sanov::Quantity> quantities(const Rcpp::List& description) {
  const sanov::Indices kinds = indices(description["kind"]);
  const sanov::VectorView probabilities = vector_view(description["probability"]);
  std::vector<sanov::Quantity> all(kinds.size());
  for (sanov::Index i = 0; i < sanov::length(all); ++i)
    all[i] = {static_cast<sanov::Quantity::Kind>(kinds[i]), probabilities[i]};
  return all;
}

}  // namespace glue

// Each of these has a column for each row of `thetas`.

// [[Rcpp::export(rng = false)]]
SEXP core_log_density(SEXP description, const std::vector<double>& x, SEXP thetas) {
  const sanov::FamilyPointer family = glue::family(description);
  return glue::by_value(*family, thetas, x.size(), family->density_at(x));
}

// [[Rcpp::export(rng = false)]]
SEXP core_log_constant(SEXP description, SEXP thetas) {
  const sanov::FamilyPointer family = glue::family(description);
  return glue::by_value(*family, thetas, 1, [&](const double* theta, double* out) {
    *out = family->log_constant(theta);
  });
}

// The log probability of each interval (lower, upper].
// [[Rcpp::export(rng = false)]]
SEXP core_log_masses(SEXP description, const std::vector<double>& lower,
                     const std::vector<double>& upper, SEXP thetas) {
  const sanov::FamilyPointer family = glue::family(description);
  // Intervals that follow one another share their edges.
  std::vector<std::vector<double>> runs;
  for (std::size_t i = 0; i < lower.size(); ++i) {
    if (runs.empty() || lower[i] != runs.back().back()) runs.push_back({lower[i]});
    runs.back().push_back(std::max(upper.at(i), lower[i]));
  }
  return glue::by_value(*family, thetas, lower.size(), [&](const double* theta, double* out) {
    for (const std::vector<double>& edges : runs) {
      family->log_masses(edges.data(), edges.size() - 1, theta, out);
      out += edges.size() - 1;
    }
  });
}

// The quantiles at some normal scores, which keep both tails precise.
// [[Rcpp::export(rng = false)]]
SEXP core_quantiles(SEXP description, const std::vector<double>& scores, SEXP thetas) {
  const sanov::FamilyPointer family = glue::family(description);
  return glue::by_value(*family, thetas, scores.size(), [&](const double* theta, double* out) {
    for (const double z : scores) {
      const sanov::Side side = z <= 0 ? sanov::Side::kLower : sanov::Side::kUpper;
      *out++ = family->quantile(sanov::normal_log_lower(-std::abs(z)), theta, side);
    }
  });
}

// [[Rcpp::export(rng = false)]]
SEXP core_quantities(SEXP description, SEXP wanted, SEXP thetas) {
  const sanov::FamilyPointer family = glue::family(description);
  const std::vector<sanov::Quantity> all = glue::quantities(wanted);
  sanov::Quantities find(family);
  return glue::by_value(*family, thetas, all.size(), [&](const double* theta, double* out) {
    for (const sanov::Quantity& quantity : all) *out++ = find(quantity, theta);
  });
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_landmarks(SEXP description, const std::vector<double>& theta) {
  return glue::family(description)->landmarks(theta.data());
}
