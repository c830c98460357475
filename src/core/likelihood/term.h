// What one sample says of a model's parameters. There is a term for each kind of knowledge.
#ifndef SANOV_CORE_TERM_H
#define SANOV_CORE_TERM_H

#include <array>
#include <memory>
#include <vector>

#include "../family/family.h"
#include "../kernel/parallel.h"

namespace sanov {

// The likelihood at one parameter value is exp(-n * divergence + log_term).
struct Outcome {
  Status status;
  double divergence = kInfinity;
  double log_term = 0;
  bool doubtful = false;  // A greater effort could change the outcome.
  Index rank = 0;         // The independent equalities on the face.
  double log_cell = 0;    // The log term less this is a density of the sums.
  double error = 0;       // Estimated, in the log likelihood.
  // What quartiles of types 6 and 7 would add to the log term, where their rule is unknown.
  std::array<double, 2> by_quartile_rule{};
  // If doubtful: how far at most a greater effort could raise the log likelihood.
  double headroom = kInfinity;
  bool is_rough = false;  // The log term is outside the cases in which it is known to be good.
};

enum class Effort : std::uint8_t {
  kSurvey,      // Whatever is cheap: enough to tell where a search should start.
  kScreening,   // As the next, but a survey will do where the divergence is enormous.
  kDivergence,  // The divergence is final, but the log term may be provisional.
  kFull
};

// Evaluates a term at one value after another, on one thread. It remembers earlier values only to
// start warm: beyond the reported error, a final outcome depends on `theta` and the data alone.
class Evaluator {
 public:
  Evaluator() = default;
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;
  virtual ~Evaluator() = default;

  // `turning` says that `theta` does not go on in the direction of the last two values.
  virtual Outcome operator()(const double* theta, Effort effort, bool turning) = 0;
};

struct TermTraits {
  double n = 0;
  // Completes the log likelihood. It is kept apart because it could round the rest away.
  double log_constant = 0;
  // Roughly how many cells one evaluation visits, which decides whether threads would pay.
  Index cost = 1000;
  Modes modes = Modes::kAny;
  bool is_thread_safe = true;
  Index batch = 0;  // How many values preload() takes, if the term has any use for it.
  // Part of its error shows only against an evaluator of the next level.
  bool has_levels = false;
  // Continuous observations: the divergence is minus their mean log density, up to a constant.
  bool is_relative = false;
  // Parameter values that roughly suit the data, from which to start a search.
  std::vector<std::vector<double>> starts;
};

struct Cells;

// It does not change once built, so threads can share it.
class Term {
 public:
  Term() = default;
  Term(const Term&) = delete;
  Term& operator=(const Term&) = delete;
  virtual ~Term() = default;

  virtual const TermTraits& traits() const = 0;

  // Levels count from 0, and each has a finer quadrature than the last.
  virtual std::unique_ptr<Evaluator> evaluator(int level) const = 0;

  // Hands over the finite problem that the term solves at the first column of `thetas`, with the
  // model's probabilities on the same cells for every column. False if it solves no such problem.
  virtual bool cells(const Matrix& /*thetas*/, int /*level*/, Cells& /*out*/) const {
    return false;
  }

  // Calls R once for up to `batch` columns of `thetas`, on the main thread. Until the next such
  // call, evaluators can take those values on any thread.
  virtual void preload(const Matrix& /*thetas*/) const {}
};

using TermPointer = std::shared_ptr<const Term>;

}  // namespace sanov

#endif
