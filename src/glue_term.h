// From R's description of a sample, made by sample_term(), to the core's term.
#ifndef SANOV_GLUE_TERM_H
#define SANOV_GLUE_TERM_H

#include "core/family/family.h"
#include "core/likelihood/cell_model.h"
#include "core/likelihood/pool.h"
#include "core/projection/projector.h"
#include "glue.h"

namespace sanov {
class Normaliser;
}

namespace glue {

// What the terms of one call share. It must outlive them, and so must their descriptions.
struct Context {
  // From the results of core_model() and sweep_options(); `tick` as for poll().
  Context(const Rcpp::List& description, const Rcpp::List& options, SEXP tick);

  sanov::Resources resources() const { return {monitor, threads}; }

  Rcpp::List model;
  sanov::FamilyPointer family;  // Null for chains and for several variables.
  // Only for a user's density of independent data on an infinite support.
  std::shared_ptr<sanov::Normaliser> density;
  sanov::CellModelPointer cells;  // Null on an infinite support.
  sanov::Settings settings;
  int threads;
  mutable sanov::Monitor monitor;
};

sanov::TermPointer term(const Rcpp::List& description, const Context& context);

// The terms of a chain on a range.
sanov::TermPointer path_term(const Rcpp::List& description, const Context& context);
sanov::TermPointer chain_term(const Rcpp::List& description, const Context& context);

// The terms of published summaries.
sanov::TermPointer order_term(const Rcpp::List& description, const Context& context);
sanov::TermPointer summary_term(const Rcpp::List& description, const Context& context);

// Leaves out the empty samples.
sanov::Terms terms(const Rcpp::List& descriptions, const Context& context);

sanov::Network graph_network(const Rcpp::List& graph);
sanov::CellModelPointer cell_model(const Rcpp::List& description);

// R has a row for each parameter value, and the core a column.
sanov::Matrix thetas(SEXP rows);

}  // namespace glue

#endif
