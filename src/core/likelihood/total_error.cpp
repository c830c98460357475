#include "total_error.h"

#include <utility>

namespace sanov {
namespace {

class TermWithError : public Term {
 public:
  TermWithError(TermPointer term, std::function<double(const double*)> error)
      : term_(std::move(term)), error_(std::move(error)) {}

  const TermTraits& traits() const override { return term_->traits(); }

  std::unique_ptr<Evaluator> evaluator(int level) const override {
    return std::make_unique<Adder>(*this, term_->evaluator(level));
  }

  bool cells(const Matrix& thetas, int level, Cells& out) const override {
    return term_->cells(thetas, level, out);
  }

  void preload(const Matrix& thetas) const override { term_->preload(thetas); }

 private:
  class Adder : public Evaluator {
   public:
    Adder(const TermWithError& owner, std::unique_ptr<Evaluator> evaluator)
        : owner_(owner), evaluator_(std::move(evaluator)) {}

    Outcome operator()(const double* theta, Effort effort, bool turning) override {
      Outcome outcome = (*evaluator_)(theta, effort, turning);
      if (is_solved(outcome.status)) outcome.error += owner_.traits().n * owner_.error_(theta);
      return outcome;
    }

   private:
    const TermWithError& owner_;
    std::unique_ptr<Evaluator> evaluator_;
  };

  TermPointer term_;
  std::function<double(const double*)> error_;
};

}  // namespace

TermPointer with_total_error(TermPointer term, std::function<double(const double* theta)> error) {
  return std::make_shared<TermWithError>(std::move(term), std::move(error));
}

}  // namespace sanov
