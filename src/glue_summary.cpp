#include "glue_summary.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "core/likelihood/order_term.h"
#include "core/likelihood/quartile_width.h"
#include "core/likelihood/summary_conflicts.h"
#include "core/likelihood/summary_term.h"
#include "glue_sums.h"

namespace glue {
namespace {

constexpr std::array<std::pair<const char*, double>, 5> kShares{
    {{"min", 0}, {"q1", 0.25}, {"median", 0.5}, {"q3", 0.75}, {"max", 1}}};

// As percentile_names() in R.
std::string name_of(const sanov::OrderFigure& figure) {
  for (const auto& [name, share] : kShares) {
    if (share == figure.share) return name;
  }
  return tfm::format("p%.10g", 100 * figure.share);
}

// The inverse of summary().
Rcpp::List figures(const sanov::Summary& summary) {
  std::vector<std::pair<std::string, sanov::Interval>> all;
  if (summary.mean) all.emplace_back("mean", *summary.mean);
  if (summary.sd) all.emplace_back("sd", *summary.sd);
  for (const sanov::OrderFigure& figure : summary.order)
    all.emplace_back(name_of(figure), figure.value);
  const auto size = static_cast<int>(all.size());
  Rcpp::CharacterVector names(size);
  Rcpp::NumericVector lower(size);
  Rcpp::NumericVector upper(size);
  for (int i = 0; i < size; ++i) {
    names[i] = all[i].first;
    lower[i] = all[i].second.lower;
    upper[i] = all[i].second.upper;
  }
  Rf_setAttrib(lower, R_NamesSymbol, names);
  Rf_setAttrib(upper, R_NamesSymbol, names);
  const Rcpp::RObject type =
      summary.quantile_type > 0 ? Rf_ScalarInteger(summary.quantile_type) : R_NilValue;
  return Rcpp::List::create(Rcpp::Named("n") = summary.n, Rcpp::Named("quantile_type") = type,
                            Rcpp::Named("lower") = lower, Rcpp::Named("upper") = upper);
}

// From a range or some numbers.
sanov::Support support(SEXP given) {
  if (TYPEOF(given) == REALSXP) {
    auto points = Rcpp::as<std::vector<double>>(given);
    std::sort(points.begin(), points.end());
    return {points.front(), points.back(), false, points};
  }
  const Rcpp::List range(given);
  return {Rcpp::as<double>(range["lower"]),
          Rcpp::as<double>(range["upper"]),
          Rf_asLogical(field(range, "whole")) == TRUE,
          {}};
}

// An extreme that is off a discrete support, or an exact figure at an end of a continuous one.
bool is_suspect(const sanov::OrderFigure& figure, const sanov::Support& support, double slack) {
  const auto [lower, upper] = figure.value;
  if (support.is_dense())
    return lower == upper && (lower == support.lower || lower == support.upper);
  const sanov::Interval within = sanov::points_within(figure.value, support, slack);
  return figure.is_extreme() && within.lower > within.upper;
}

// The term that `make` gives of the figures, summed over the quartiles if only their gap is known.
sanov::TermPointer with_width(const Rcpp::List& description, const Context& context,
                              const sanov::SummaryTermMaker& make) {
  SEXP iqr = field(description, "iqr");
  if (iqr == R_NilValue) return make(summary(description));
  const sanov::VectorView ends = vector_view(iqr);
  return sanov::quartile_width_term(*context.family, summary(description), {ends[0], ends[1]}, make,
                                    context.settings.saddlepoint);
}

}  // namespace

sanov::Summary summary(const Rcpp::List& figures) {
  sanov::Summary result;
  result.n = Rcpp::as<double>(figures["n"]);
  if (SEXP type = field(figures, "quantile_type"); type != R_NilValue) {
    result.quantile_type = Rcpp::as<int>(type);
  }
  const Rcpp::NumericVector lower(field(figures, "lower"));
  const Rcpp::NumericVector upper(field(figures, "upper"));
  SEXP names = Rf_getAttrib(lower, R_NamesSymbol);
  for (R_xlen_t i = 0; i < lower.size(); ++i) {
    const std::string name = CHAR(STRING_ELT(names, i));
    const sanov::Interval value{lower[i], upper[i]};
    if (name == "mean") result.mean = value;
    if (name == "sd") result.sd = value;
    if (name[0] == 'p') result.order.push_back({std::stod(name.substr(1)) / 100, value});
    for (const auto& [known, share] : kShares) {
      if (name == known) result.order.push_back({share, value});
    }
  }
  return result;
}

sanov::TermPointer order_term(const Rcpp::List& description, const Context& context) {
  return with_width(description, context, [&context](const sanov::Summary& figures) {
    return sanov::order_term(context.family, figures, context.settings.saddlepoint);
  });
}

sanov::TermPointer summary_term(const Rcpp::List& description, const Context& context) {
  const Rcpp::List facts(field(description, "sums"));
  const double* typical = vector_view(context.model["typical"]).data();
  const auto make = [&context, typical, known = sums(facts)](const sanov::Summary& figures) {
    return sanov::summary_term(context.family, figures, known, typical, context.settings,
                               context.monitor);
  };
  if (field(description, "iqr") == R_NilValue) return checked(make(summary(description)), facts);
  return with_width(description, context,
                    [make](const sanov::Summary& figures) { return make(figures).term; });
}

}  // namespace glue

// NULL, or the code of a conflict and the bound that was passed.
// [[Rcpp::export(rng = false)]]
SEXP core_summary_conflict(SEXP figures, double lower, double upper) {
  const auto conflict = sanov::find_conflict(glue::summary(figures), {lower, upper});
  if (!conflict) return R_NilValue;
  return Rcpp::NumericVector{static_cast<double>(conflict->kind), conflict->bound};
}

// NULL, or the figures that show two observations to be equal.
// [[Rcpp::export(rng = false)]]
SEXP core_summary_ties(SEXP figures) {
  const auto ties = sanov::find_ties(glue::summary(figures));
  return ties ? static_cast<SEXP>(glue::figures(*ties)) : R_NilValue;
}

// The same knowledge in the fewest figures, or NULL if they conflict on the support. The attribute
// `suspects` names any that the model may not allow.
// [[Rcpp::export(rng = false)]]
SEXP core_simplified_summary(SEXP figures, SEXP support) {
  const sanov::Support where = glue::support(support);
  const sanov::Summary given = glue::summary(figures);
  if (sanov::find_conflict(given, {where.lower, where.upper})) return R_NilValue;
  const sanov::Summary summary = sanov::simplified(given, where);
  Rcpp::List result = glue::figures(summary);
  std::vector<std::string> suspects;
  for (const sanov::OrderFigure& figure : summary.order) {
    if (glue::is_suspect(figure, where, summary.slack()))
      suspects.emplace_back(glue::name_of(figure));
  }
  if (!suspects.empty()) result.attr("suspects") = suspects;
  return result;
}
