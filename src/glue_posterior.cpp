#include "glue_posterior.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/posterior/maximum.h"
#include "core/posterior/outline.h"
#include "core/posterior/search.h"

namespace {

using Rcpp::Named;
using sanov::Index;
using sanov::length;
using Reals = std::vector<double>;

// In R a point is a row, and in the core a column.
Rcpp::NumericMatrix by_row(const sanov::Matrix& points) {
  Rcpp::NumericMatrix result(static_cast<int>(points.cols()), static_cast<int>(points.rows()));
  Eigen::Map<sanov::Matrix>(result.begin(), points.cols(), points.rows()) = points.transpose();
  return result;
}

sanov::Matrix by_column(SEXP points) { return glue::matrix_view(points).transpose(); }

Rcpp::IntegerVector from_one(const sanov::Indices& indices) {
  Rcpp::IntegerVector result(indices.size());
  for (Index i = 0; i < length(indices); ++i) result[i] = static_cast<int>(indices[i] + 1);
  return result;
}

Reals reals(SEXP x) {
  const sanov::VectorView view = glue::vector_view(x);
  return {view.data(), view.data() + view.size()};
}

template <typename Item>
Rcpp::NumericVector column(const std::vector<Item>& items, double Item::*member) {
  Rcpp::NumericVector result(items.size());
  for (Index i = 0; i < length(items); ++i) result[i] = items[i].*member;
  return result;
}

Rcpp::List shape_list(const sanov::Shape& shape) {
  sanov::Indices parents;
  sanov::Indices rows;
  Rcpp::IntegerVector sizes(shape.lattices.size());
  Reals centres;
  Reals scales;
  for (const sanov::Shape::Lattice& lattice : shape.lattices) {
    sizes[length(rows)] = static_cast<int>(lattice.size);
    parents.push_back(lattice.parent);
    rows.push_back(lattice.row);
    centres.push_back(lattice.stretch.centre);
    scales.push_back(lattice.stretch.scale);
  }
  return Rcpp::List::create(
      Named("levels") = from_one(shape.axes), Named("parent") = from_one(parents),
      Named("row") = from_one(rows), Named("size") = sizes, Named("centre") = centres,
      Named("scale") = scales, Named("t") = shape.t, Named("log_density") = shape.log_density,
      Named("weight") = shape.weight);
}

sanov::Shape shape_from(const Rcpp::List& list) {
  sanov::Shape shape;
  shape.weight = reals(glue::field(list, "weight"));
  if (SEXP draws = glue::field(list, "u"); draws != R_NilValue) {
    shape.draws = by_column(draws);
    return shape;
  }
  shape.axes = glue::indices(glue::field(list, "levels"));
  shape.t = reals(glue::field(list, "t"));
  shape.log_density = reals(glue::field(list, "log_density"));
  const sanov::Indices parents = glue::indices(glue::field(list, "parent"));
  const sanov::Indices rows = glue::indices(glue::field(list, "row"));
  const sanov::Indices lasts = glue::indices(glue::field(list, "size"));
  const Reals centres = reals(glue::field(list, "centre"));
  const Reals scales = reals(glue::field(list, "scale"));
  for (std::size_t i = 0; i < parents.size(); ++i) {
    shape.lattices.push_back(
        {parents[i], rows.at(i), {centres.at(i), scales.at(i)}, lasts.at(i) + 1});
  }
  return shape;
}

sanov::Points points_from(SEXP list) {
  if (list == R_NilValue) return {};
  return {by_column(glue::field(list, "u")), glue::indices(glue::field(list, "row"))};
}

// See box_density() in R.
class CallbackDensity final : public sanov::Density {
 public:
  explicit CallbackDensity(const Rcpp::List& description)
      : description_(description), evaluate_(glue::field(description, "evaluate")) {}

  Index dimension() const override { return Rf_asInteger(glue::field(description_, "dimension")); }
  Index rows() const override { return Rf_asInteger(glue::field(description_, "rows")); }
  sanov::Points starts() const override { return points_from(glue::field(description_, "starts")); }
  sanov::Modes modes() const override {
    return static_cast<sanov::Modes>(Rf_asInteger(glue::field(description_, "modes")) - 1);
  }

  std::vector<sanov::Value> operator()(const sanov::Points& points, double floor) override {
    const Rcpp::List result = evaluate_(by_row(points.u), from_one(points.row), floor);
    std::vector<sanov::Value> values(points.row.size());
    const auto read = [&](const char* name, double sanov::Value::*member) {
      SEXP given = glue::field(result, name);
      if (given == R_NilValue) return;
      const Reals numbers = reals(given);
      for (std::size_t i = 0; i < values.size(); ++i) values[i].*member = numbers.at(i);
    };
    read("log_prior", &sanov::Value::log_prior);
    read("log_likelihood", &sanov::Value::log_likelihood);
    read("divergence", &sanov::Value::divergence);
    read("error", &sanov::Value::error);
    if (SEXP given = glue::field(result, "status"); given != R_NilValue) {
      const sanov::Indices codes = glue::indices(given);
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i].status = static_cast<sanov::Status>(codes.at(i) + 1);
      }
    }
    return values;
  }

 private:
  Rcpp::List description_;
  Rcpp::Function evaluate_;
};

std::vector<sanov::Mode> modes_from(const Rcpp::List& list) {
  std::vector<sanov::Mode> modes;
  for (const Rcpp::List mode : list) {
    const Reals root = reals(glue::field(mode, "root"));
    sanov::Mode& added = modes.emplace_back();
    added.z = reals(glue::field(mode, "z"));
    added.row = Rf_asInteger(glue::field(mode, "row")) - 1;
    added.root = sanov::integration::Square(length(added.z));
    std::copy(root.begin(), root.end(), &added.root(0, 0));
  }
  return modes;
}

}  // namespace

Rcpp::List glue::posterior(const sanov::Posterior& result) {
  using sanov::Value;
  Rcpp::IntegerVector status(result.values.size());
  for (Index i = 0; i < length(result.values); ++i)
    status[i] = static_cast<int>(result.values[i].status);
  const Rcpp::NumericMatrix u = by_row(result.nodes.u);
  const Rcpp::IntegerVector row = from_one(result.nodes.row);
  const Rcpp::NumericVector weight = Rcpp::wrap(result.weight);
  const Rcpp::List integration =
      result.is_sampled
          ? Rcpp::List::create(Named("method") = "importance", Named("error") = result.error,
                               Named("size") = result.effective_size,
                               Named("pareto_k") = result.pareto_k)
          : Rcpp::List::create(Named("method") = "grid", Named("error") = result.error);
  return Rcpp::List::create(
      Named("u") = u, Named("row") = row, Named("weight") = weight,
      Named("log_volume") = result.log_volume,
      Named("log_prior") = column(result.values, &Value::log_prior),
      Named("log_likelihood") = column(result.values, &Value::log_likelihood),
      Named("divergence") = column(result.values, &Value::divergence), Named("status") = status,
      Named("log_evidence") = result.log_evidence, Named("integration") = integration,
      Named("shape") = result.is_sampled ? Rcpp::List::create(Named("u") = u, Named("row") = row,
                                                              Named("weight") = weight)
                                         : shape_list(result.shape));
}

Rcpp::List glue::failure(const sanov::PosteriorFailure& failure) {
  constexpr std::array kReasons{"no_mass",    "unverified",  "many_modes", "endless_modes",
                                "many_nodes", "large_error", "thin_ridge", "few_draws"};
  return Rcpp::List::create(
      Named("failure") = Rcpp::List::create(
          Named("reason") = kReasons.at(static_cast<std::size_t>(failure.reason)),
          Named("figure") = failure.figure, Named("u") = failure.u,
          Named("row") = static_cast<int>(failure.row + 1)));
}

std::uint64_t glue::random_seed() {
  GetRNGstate();
  const double uniform = unif_rand();
  PutRNGstate();
  return static_cast<std::uint64_t>(std::ldexp(uniform, std::numeric_limits<double>::digits));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_integrate(const Rcpp::List& density, double slack, const Rcpp::List& modes) {
  CallbackDensity callback(density);
  sanov::Monitor monitor(glue::poll(R_NilValue));
  try {
    return glue::posterior(
        sanov::integrate(callback, {slack, glue::random_seed, modes_from(modes)}, monitor));
  } catch (const sanov::PosteriorFailure& failure) {
    return glue::failure(failure);
  }
}

// The `modes`, each with its logits `z`, `row`, and the `root` of its covariance; or a `failure`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_modes(const Rcpp::List& density, const Rcpp::List& similar) {
  CallbackDensity callback(density);
  sanov::Monitor monitor(glue::poll(R_NilValue));
  sanov::integration::Surface surface(callback, monitor);
  Rcpp::List modes;
  try {
    for (sanov::Mode& mode : sanov::integration::find_modes(surface, modes_from(similar))) {
      const auto size = static_cast<int>(mode.z.size());
      modes.push_back(
          Rcpp::List::create(Named("z") = mode.z, Named("row") = static_cast<int>(mode.row + 1),
                             Named("root") = Rcpp::NumericMatrix(size, size, &mode.root(0, 0))));
    }
  } catch (const sanov::PosteriorFailure& failure) {
    return glue::failure(failure);
  }
  return Rcpp::List::create(Named("modes") = modes);
}

// The `maxima` above each of the density's starts or, if it has none, the best that a search finds;
// or a `failure`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_maxima(const Rcpp::List& density, double margin) {
  CallbackDensity callback(density);
  sanov::Monitor monitor(glue::poll(R_NilValue));
  const sanov::Points starts = callback.starts();
  std::vector<sanov::Maximum> found;
  try {
    found = starts.row.empty() ? std::vector{sanov::maximise(callback, monitor)}
                               : sanov::maximise_from(callback, starts, margin, monitor);
  } catch (const sanov::PosteriorFailure& failure) {
    return glue::failure(failure);
  }
  Rcpp::List maxima;
  for (const sanov::Maximum& maximum : found) {
    const Rcpp::LogicalVector interior(maximum.is_interior.begin(), maximum.is_interior.end());
    maxima.push_back(
        Rcpp::List::create(Named("u") = maximum.u, Named("row") = static_cast<int>(maximum.row + 1),
                           Named("value") = maximum.value.log_density(),
                           Named("interior") = interior, Named("step") = maximum.step));
  }
  return Rcpp::List::create(Named("maxima") = maxima);
}

// Positions in the unit box: a row for each probability, and a column for each axis.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_marginal_quantiles(const Rcpp::List& shape,
                                            const std::vector<double>& probabilities) {
  const sanov::Shape read = shape_from(shape);
  const Index axes = std::max(length(read.axes), read.draws.rows());
  Rcpp::NumericMatrix result(static_cast<int>(probabilities.size()), static_cast<int>(axes));
  for (Index axis = 0; axis < axes; ++axis) {
    const Reals quantiles = sanov::marginal_quantiles(read, axis, probabilities);
    std::copy(quantiles.begin(), quantiles.end(), result.begin() + axis * length(quantiles));
  }
  return result;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_transform_uniforms(const Rcpp::List& shape, SEXP uniforms) {
  const sanov::Points points = sanov::transform_uniforms(shape_from(shape), by_column(uniforms));
  return Rcpp::List::create(Named("u") = by_row(points.u), Named("row") = from_one(points.row));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_even_points(int size, int dimension) {
  const sanov::integration::EvenPoints even(size, dimension);
  sanov::Matrix points(dimension, size);
  for (Index i = 0; i < size; ++i) even.get(i, &points(0, i));
  return by_row(points);
}

// An element of each for each column of `quantiles`: see outline.h.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_outlines(SEXP quantiles, const std::vector<double>& prior) {
  const sanov::MatrixView view = glue::matrix_view(quantiles);
  Rcpp::NumericVector distance(view.cols());
  Rcpp::LogicalVector lower(view.cols());
  Rcpp::LogicalVector upper(view.cols());
  Rcpp::LogicalVector valley(view.cols());
  for (Index j = 0; j < view.cols(); ++j) {
    const double* first = view.data() + j * view.rows();
    const sanov::Outline outline = sanov::outline({first, first + view.rows()}, prior);
    distance[j] = outline.distance_from_prior;
    lower[j] = outline.reaches_lower ? 1 : 0;
    upper[j] = outline.reaches_upper ? 1 : 0;
    valley[j] = outline.has_valley ? 1 : 0;
  }
  return Rcpp::List::create(Named("distance") = distance, Named("lower") = lower,
                            Named("upper") = upper, Named("valley") = valley);
}

Rcpp::List glue::draws(const sanov::Draws& draws) {
  return Rcpp::List::create(
      Rcpp::Named("draws") = matrix(draws.values.transpose()),
      Rcpp::Named("chains") = static_cast<int>(sanov::kChains),
      Rcpp::Named("has_mixed") = draws.has_mixed, Rcpp::Named("r_hat") = draws.worst.r_hat,
      Rcpp::Named("size") = draws.worst.effective_size, Rcpp::Named("divergent") = draws.divergent);
}
