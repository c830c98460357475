// Designs and efficiencies, for the models that R's design_members() describes.
#include "core/design/design.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/design/chain_law.h"
#include "core/design/columns.h"
#include "core/design/descent.h"
#include "glue_chain.h"
#include "glue_family.h"

namespace {

namespace design = sanov::design;
using design::Detail;
using design::Doubles;
using design::Law;
using design::Size;
using design::Sizes;
using design::Table;

Sizes from_zero(SEXP x) {
  Sizes indices;
  for (const double index : Rcpp::as<Doubles>(x)) indices.push_back(static_cast<Size>(index) - 1);
  return indices;
}

Doubles from_one(const Sizes& indices) {
  Doubles numbers;
  for (const Size index : indices) numbers.push_back(static_cast<double>(index + 1));
  return numbers;
}

Table as_table(const Rcpp::NumericMatrix& matrix) {
  Table table(matrix.nrow(), matrix.ncol());
  for (Size j = 0; j < table.columns(); ++j) {
    std::copy_n(matrix.begin() + j * table.rows(), table.rows(), table.column(j));
  }
  return table;
}

Rcpp::NumericMatrix as_matrix(const Table& table) {
  Rcpp::NumericMatrix matrix(static_cast<int>(table.rows()), static_cast<int>(table.columns()));
  for (Size j = 0; j < table.columns(); ++j) {
    std::copy_n(table.column(j), table.rows(), matrix.begin() + j * table.rows());
  }
  return matrix;
}

// A column of `log_p` for each member.
void describe_cells(const Rcpp::List& description, design::Members& members) {
  const Rcpp::NumericMatrix log_p = description["log_p"];
  const auto cells = static_cast<Size>(log_p.nrow());
  design::Chain chain;
  if (description.containsElementNamed("graph")) {
    const Rcpp::List graph = description["graph"];
    chain = {
        Rcpp::as<Size>(graph["states"]), from_zero(graph["from"]), from_zero(graph["to"]), {}, {}};
  }
  members.is_finite = true;
  members.law = [=](Size member, Detail /*detail*/) {
    Law law{{}, Doubles(cells), chain};
    for (Size i = 0; i < cells; ++i) law.mass[i] = std::exp(log_p.begin()[member * cells + i]);
    if (chain.states > 0) law.chain.p = law.mass;
    return law;
  };
  members.log_densities = [=](const Doubles& /*points*/, const Sizes& chosen) {
    Table table(cells, chosen.size());
    for (Size j = 0; j < chosen.size(); ++j) {
      std::copy_n(log_p.begin() + chosen[j] * cells, cells, table.column(j));
    }
    return table;
  };
}

// `thetas` has a column for each member.
void describe_family(SEXP description, const Table& thetas, design::Members& members) {
  const sanov::FamilyPointer family = glue::family(description);
  members.law = [=](Size member, Detail detail) {
    return design::family_law(family, thetas.column(member), detail);
  };
  members.log_densities = [=](const Doubles& points, const Sizes& chosen) {
    const sanov::LogDensity density = family->density_at(points);
    Table table(points.size(), chosen.size());
    for (Size j = 0; j < chosen.size(); ++j) density(thetas.column(chosen[j]), table.column(j));
    return table;
  };
}

void describe_chain(const Rcpp::List& description, const Table& thetas, design::Members& members) {
  const sanov::chain::TransitionPointer transition = glue::transition(description);
  members.law = [=](Size member, Detail detail) {
    return design::chain_law(*transition, thetas.column(member), detail);
  };
  members.log_densities = [=](const Doubles& points, const Sizes& chosen) {
    sanov::chain::Steps steps;
    for (Size i = 0; i < points.size(); i += 2) steps.add(points[i + 1], points[i]);
    Table table(steps.size(), chosen.size());
    for (Size j = 0; j < chosen.size(); ++j) {
      const Doubles values = transition->log_density(steps, thetas.column(chosen[j]));
      std::copy(values.begin(), values.end(), table.column(j));
    }
    return table;
  };
}

design::Members members_of(const Rcpp::List& description) {
  const auto has = [&](const char* name) { return description.containsElementNamed(name); };
  design::Members members;
  members.weights = Rcpp::as<Doubles>(description["weights"]);
  members.parameters = Rcpp::as<Size>(description["parameters"]);
  members.checkpoint = Rcpp::checkUserInterrupt;
  if (has("log_p")) {
    describe_cells(description, members);
    return members;
  }
  members.variables = Rcpp::as<Size>(description["variables"]);
  members.spares = from_zero(description["spares"]);
  members.is_positive = Rcpp::as<bool>(description["is_positive"]);
  const Table thetas = as_table(description["thetas"]);
  if (has("transition")) {
    describe_chain(description["transition"], thetas, members);
  } else if (has("family")) {
    describe_family(description["family"], thetas, members);
  } else {
    members.law = [call = Rcpp::Function(description["nodes"])](Size member, Detail detail) {
      const Rcpp::List nodes = call(from_one({member}), detail == Detail::kFine);
      return Law{Rcpp::as<Doubles>(nodes["points"]), Rcpp::as<Doubles>(nodes["mass"]), {}};
    };
  }
  if (has("log_kernel")) {
    members.log_densities = [call = Rcpp::Function(description["log_kernel"])](
                                const Doubles& points, const Sizes& chosen) {
      return as_table(call(points, from_one(chosen)));
    };
  }
  return members;
}

Rcpp::List failed(const design::Failure& failure) {
  constexpr std::array<const char*, 3> kNames{"no_mass", "zero_density", "no_difference"};
  return Rcpp::List::create(Rcpp::Named("failure") = kNames[failure.kind],
                            Rcpp::Named("member") = from_one({failure.member}));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List core_design(const Rcpp::List& description, int size) {
  try {
    const design::Design found = design::best_design(members_of(description), size);
    return Rcpp::List::create(Rcpp::Named("anchors") = from_one(found.anchors),
                              Rcpp::Named("table") = as_matrix(found.table),
                              Rcpp::Named("digits") = found.digits);
  } catch (const design::Failure& failure) {
    return failed(failure);
  }
}

// For tests: the loss of `coefficients` on the leading candidates, after `steps` of descent if any.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_design_loss(const Rcpp::List& description, SEXP coefficients, int steps) {
  Table at = as_table(coefficients);
  const design::Members members = members_of(description);
  const design::Pool pool(members, at.columns());
  const design::Selection leading = design::select_columns(pool.predicted(), at.rows(), 0);
  const design::Loss loss(pool, leading.columns, leading.basis);
  if (steps > 0) at = design::descend(loss, at, steps).coefficients;
  Table gradient;
  const double value = loss(at, gradient);
  return Rcpp::List::create(Rcpp::Named("value") = value, Rcpp::Named("at") = as_matrix(at),
                            Rcpp::Named("gradient") = as_matrix(gradient));
}

// `values(points, mass)` gives a list of matrices, one for each statistic.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_efficiencies(const Rcpp::List& description, const Rcpp::Function& values) {
  const auto statistics = [&](const Law& law) {
    std::vector<Table> tables;
    for (SEXP matrix : Rcpp::List(values(law.points, law.mass))) tables.push_back(as_table(matrix));
    return tables;
  };
  try {
    return Rcpp::List::create(Rcpp::Named("shares") =
                                  design::efficiencies(members_of(description), statistics));
  } catch (const design::Failure& failure) {
    return failed(failure);
  }
}

// [[Rcpp::export(rng = false)]]
double core_total_variation(const std::vector<double>& log_ratios) {
  return design::total_variation(log_ratios);
}
