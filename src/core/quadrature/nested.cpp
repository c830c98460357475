// The rounds of the lines. Where they start is in nested_starts.cpp.
#include "nested.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include "../family/special.h"
#include "cumulative.h"

namespace sanov {
namespace {

// Panels may grow in number by this factor and this many, before they are laid afresh.
constexpr double kGrowth = 1.3;
constexpr double kSparePieces = 3;

// Landmarks were apt if the median has moved from theirs by less than this share of their span.
constexpr double kAptShift = 0.1;

double middle_of(const std::vector<double>& landmarks) { return landmarks[landmarks.size() / 2]; }

}  // namespace

struct Nested::Work {
  const Task* task;
  Attempt attempt;
  std::shared_ptr<Branch> branch;
  std::map<double, std::vector<double>> faults;  // Of the inner lines.
};

const Branch* Branch::nearest(double x, double& distance) const {
  const Branch* found = nullptr;
  const auto next = inner.lower_bound(x);
  for (const auto& entry : {next, next == inner.begin() ? inner.end() : std::prev(next)}) {
    if (entry == inner.end() || !(std::abs(entry->first - x) < distance)) continue;
    distance = std::abs(entry->first - x);
    found = entry->second.get();
  }
  return found;
}

std::vector<std::size_t> nesting_order(const std::vector<Variable>& variables,
                                       std::optional<std::size_t> first) {
  std::vector<std::size_t> order(variables.size());
  std::iota(order.begin(), order.end(), 0);
  const auto rank = [&](std::size_t k) {
    return std::tuple(k != first, !variables[k].is_listed, !variables[k].is_whole, k);
  };
  std::sort(order.begin(), order.end(), [&](auto a, auto b) { return rank(a) < rank(b); });
  return order;
}

Nested::Nested(const std::vector<Variable>& variables, std::vector<std::size_t> order,
               double tolerance, Integrand integrand, std::vector<double> likely)
    : variables_(variables),
      order_(std::move(order)),
      tolerance_(tolerance),
      integrand_(std::move(integrand)),
      likely_(std::move(likely)) {}

BranchPointer Nested::integrate(const Branch* like) const {
  if (like != nullptr && like->has_mass()) {
    BranchPointer warm = solve({{{}, like, true, {}}}).front();
    if (warm->has_mass()) return warm;
  }
  BranchPointer found = order_.size() > 1 ? locate() : solve({Task()}).front();
  if (order_.size() == 1 && !found->fault && !found->has_mass()) {
    found = solve({{{}, nullptr, false, {}, true}}).front();
  }
  if (found->fault || (order_.size() == 1 && !found->has_mass())) return found;
  const BranchPointer whole = solve({{{}, found.get(), false, {}}}).front();
  return whole->has_mass() || order_.size() > 1 ? whole : found;
}

std::vector<BranchPointer> Nested::solve(const std::vector<Task>& tasks) const {
  std::vector<Work> works;
  for (const Task& task : tasks) {
    const Attempt attempt = first_attempt(task);
    works.push_back({&task, attempt, std::make_shared<Branch>(begin(task, attempt)), {}});
  }
  std::vector<Work*> active;
  active.reserve(works.size());
  for (Work& work : works) active.push_back(&work);
  while (!active.empty()) {
    tasks.front().outer.size() + 1 == order_.size() ? evaluate(active) : descend(active);
    for (Work* work : active) {
      if (work->branch->line.wanted().empty()) finish(*work);
    }
    const auto is_done = [](const Work* work) { return work->branch->line.wanted().empty(); };
    active.erase(std::remove_if(active.begin(), active.end(), is_done), active.end());
  }
  std::vector<BranchPointer> branches;
  branches.reserve(works.size());
  for (Work& work : works) branches.push_back(std::move(work.branch));
  return branches;
}

void Nested::evaluate(const std::vector<Work*>& active) const {
  std::size_t count = 0;
  for (const Work* work : active) count += work->branch->line.wanted().size();
  std::vector<double> points(count * order_.size());
  std::size_t done = 0;
  for (const Work* work : active) {
    const std::vector<double>& wanted = work->branch->line.wanted();
    for (std::size_t depth = 0; depth + 1 < order_.size(); ++depth) {
      std::fill_n(&points[order_[depth] * count + done], wanted.size(), work->task->outer[depth]);
    }
    std::copy(wanted.begin(), wanted.end(), &points[order_.back() * count + done]);
    done += wanted.size();
  }
  std::vector<double> values(count);
  integrand_(points, count, values.data());
  done = 0;
  for (const Work* work : active) {
    LineIntegral& line = work->branch->line;
    line.supply(&values[std::exchange(done, done + line.wanted().size())]);
  }
}

void Nested::descend(const std::vector<Work*>& active) const {
  std::vector<Task> tasks;
  for (const Work* work : active) {
    const Task& own = *work->task;
    for (const double x : work->branch->line.wanted()) {
      double distance = kEndless;
      const Branch* old = own.like != nullptr ? own.like->nearest(x, distance) : nullptr;
      const Branch* fresh = work->branch->nearest(x, distance);
      tasks.push_back(
          {own.outer, fresh != nullptr ? fresh : old, own.is_same_line && distance == 0, {}});
      tasks.back().outer.push_back(x);
    }
  }
  const std::vector<BranchPointer> solved = solve(tasks);
  auto next = solved.begin();
  for (Work* work : active) {
    std::vector<double> values;
    for (const double x : work->branch->line.wanted()) {
      const BranchPointer& inner = *next++;
      values.push_back(inner->fault ? kEndless : inner->line.log_total());
      if (inner->fault) work->faults[x] = *inner->fault;
      if (!inner->fault && inner->has_mass()) work->branch->inner[x] = inner;
    }
    work->branch->line.supply(values.data());
  }
}

// Or starts the line again in another way, if this one came to nothing.
void Nested::finish(Work& work) const {
  Branch& branch = *work.branch;
  const LineIntegral& line = branch.line;
  const Task& task = *work.task;
  const bool is_outermost = task.outer.empty();
  if (line.is_abandoned() && line.segments().kinks().empty()) return;
  const bool may_be_lost = line.log_total() == -kEndless && work.attempt != Attempt::kScan &&
                           !(is_outermost && (task.is_same_line || task.range));
  if (line.is_abandoned() || may_be_lost) {
    work.attempt = line.is_abandoned() ? Attempt::kLandmarks : Attempt::kScan;
    branch.line = begin(task, work.attempt);
    return;
  }
  if (line.log_total() == kEndless) branch.fault.emplace();
  std::optional<Cumulative> cumulative;
  if (std::isfinite(line.log_total()))
    cumulative.emplace(line, variable(task.outer.size()).is_whole);

  branch.error = line.error();
  const std::vector<Segments::Piece>& pieces = line.segments().pieces();
  branch.is_singular =
      !line.segments().kinks().empty() || pieces.front().closed || pieces.back().closed;
  const std::vector<double>& nodes = line.segments().points();
  for (std::size_t i = 0; i < nodes.size() && !branch.inner.empty(); ++i) {
    const auto inner = branch.inner.find(nodes[i]);
    if (inner == branch.inner.end()) continue;
    branch.error += line.shares()[i] * inner->second->error;
    branch.is_singular |= inner->second->is_singular && line.shares()[i] > tolerance_;
  }
  if (line.has_met_no_number() && !branch.fault) {
    const Interval held = cumulative ? cumulative->surroundings() : Interval();
    const auto faulty = std::find_if(nodes.begin(), nodes.end(), [&](double x) {
      return held.holds(x) && !(line.log_value(x) < kEndless);
    });
    if (faulty != nodes.end()) {
      branch.fault = work.faults[*faulty];
      branch.fault->insert(branch.fault->begin(), *faulty);
    }
  }
  if (!cumulative) return;

  branch.landmarks = cumulative->landmarks(tolerance_);
  branch.spread = cumulative->spread();
  branch.is_cold = work.attempt == Attempt::kScan;
  branch.peaks = cumulative->peaks();
  const double span = branch.landmarks.back() - branch.landmarks.front();
  if (work.attempt == Attempt::kPanels) {
    branch.most_pieces = task.like->most_pieces;
  } else if (work.attempt == Attempt::kLandmarks &&
             std::abs(middle_of(branch.landmarks) - middle_of(task.like->landmarks)) <=
                 kAptShift * span) {
    const auto needed = static_cast<double>(cumulative->pieces_with(tolerance_));
    branch.most_pieces = static_cast<std::size_t>(kGrowth * needed + kSparePieces);
  }
}

}  // namespace sanov
