#include "glue_sums.h"

#include <algorithm>
#include <string>

#include "glue_family.h"

namespace glue {
namespace {

using Doubles = std::vector<double>;

Doubles doubles(const Rcpp::List& list, const char* name) {
  SEXP value = field(list, name);
  return value == R_NilValue ? Doubles() : Rcpp::as<Doubles>(value);
}

sanov::Statistic log_ratios(const Rcpp::List& part) {
  const sanov::Matrix columns = thetas(part["anchors"]);
  std::vector<Doubles> anchors;
  for (sanov::Index j = 0; j < columns.cols(); ++j) {
    anchors.emplace_back(columns.col(j).data(), columns.col(j).data() + columns.rows());
  }
  return sanov::log_ratios(family(part["family"]), anchors, doubles(part, "coefficients"));
}

sanov::Statistic callback(const Rcpp::List& part) {
  sanov::Statistic statistic;
  statistic.size = Rcpp::as<int>(part["size"]);
  statistic.values = [call = Rcpp::Function(part["values"])](const Doubles& points, std::size_t,
                                                             bool probe, double* out) {
    const Rcpp::NumericVector values = call(points, probe);
    std::copy(values.begin(), values.end(), out);
  };
  statistic.breaks = doubles(part, "breaks");
  statistic.thresholds = doubles(part, "thresholds");
  statistic.may_jump = Rcpp::as<bool>(part["may_jump"]);
  statistic.is_thread_safe = false;
  return statistic;
}

sanov::Statistic statistic(const Rcpp::List& part) {
  const auto kind = Rcpp::as<std::string>(part["kind"]);
  if (kind == "moments") {
    return sanov::moments(Rcpp::as<std::vector<int>>(part["powers"]),
                          Rcpp::as<double>(part["centre"]));
  }
  return kind == "log_ratios" ? log_ratios(part) : callback(part);
}

}  // namespace

sanov::Sums sums(const Rcpp::List& description) {
  std::vector<sanov::Statistic> parts;
  for (const Rcpp::List part : Rcpp::List(description["parts"])) parts.push_back(statistic(part));
  sanov::Sums result{sanov::join(parts), doubles(description, "lower"),
                     doubles(description, "upper"), Rcpp::as<double>(description["n"])};
  result.is_discounted = Rcpp::as<bool>(description["is_discounted"]);
  result.are_events = are_events(description);
  result.variance = variance(description);
  return result;
}

sanov::TermPointer checked(const sanov::MeansTerm& means, const Rcpp::List& description) {
  if (!means.searched.empty()) {
    const Rcpp::Function check(description["check"]);
    check(means.searched);
  }
  return means.term;
}

sanov::TermPointer means_term(const Rcpp::List& description, const Context& context) {
  const double* typical = vector_view(context.model["typical"]).data();
  return checked(sanov::means_term(context.family, sums(description), typical, context.settings,
                                   context.monitor),
                 description);
}

}  // namespace glue
