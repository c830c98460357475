#include "chain_solver.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "chain_tails.h"

namespace sanov::chain {
namespace {

// Cauchy noise beside a unit root can take over 200 rounds.
constexpr int kRounds = 450;
constexpr int kStepsPerRound = 4;
constexpr std::size_t kMostStates = 300;
constexpr std::size_t kMostCells = 400000;

// A step that was to gain less than this many tolerances leaves far less to gain.
constexpr double kConvergedGain = 0.3;

// While steps still gain g, the mesh only needs an error of kRoughMesh * sqrt(g).
constexpr double kRoughMesh = 0.1;

// States are laid afresh once the bulk has moved by kFarMove, and the columns by kVeryFarMove.
constexpr double kFarMove = 0.35;
constexpr double kVeryFarMove = 1;

// The share of the tolerance that an ill-fitting layout may take.
constexpr double kLayoutShare = 0.15;

// A search for states that allow a flow tries this many scales each way, this far apart.
constexpr int kRescalings = 6;
constexpr double kRescaling = 8;

// A jump is sought in this many gaps between each two states.
constexpr int kJumpProbes = 4;

// The log determinant moves by about this much with the log of the window's size, if the sums'
// variance comes from rare far steps, or from unknown ends.
constexpr double kVarianceGrowth = 3;

// Such steps leave an error that no mesh removes, so the tolerance grows by this share of theirs.
constexpr double kRareShare = 0.1;

// The occupancy of each state at a cold start is at least this, so that every row binds.
constexpr double kColdOccupancy = 1e-2;

}  // namespace

Solver::Solver(const Transition& transition, const Sketch& sketch, std::function<void()> checkpoint)
    : transition_(transition), sketch_(sketch), checkpoint_(std::move(checkpoint)) {}

Solution Solver::solve(const double* theta, Accuracy accuracy) {
  theta_ = theta;
  widening_ = 1;
  rare_variance_ = 0;
  Solution solution;
  if (std::exchange(is_warm_, false) && start_warm()) solution = converge(accuracy);
  const auto try_from = [&](Spread bulk) {
    start_cold(bulk);
    solution = converge(accuracy);
  };
  const auto is_open = [&] { return solution.kind != Solution::Kind::kSolved; };
  const Spread own = is_open() ? model_bulk(transition_, sketch_, theta) : Spread{};
  if (is_open()) try_from(own);
  if (is_open() && last_bulk_) try_from(*last_bulk_);
  // States that are far too coarse for the data allow no flow, and nor does too narrow a window.
  const double origin = origin_of(transition_.support(), sketch_);
  const auto is_infeasible = [&] { return solution.kind == Solution::Kind::kInfeasible; };
  for (int k = 1; k <= kRescalings && is_infeasible(); ++k) {
    try_from({origin, own.scale / std::pow(kRescaling, k)});
  }
  for (int k = 1; k <= kRescalings && is_infeasible(); ++k) {
    widening_ = std::pow(kRescaling, k);
    try_from({origin, own.scale * widening_});
  }
  if (!is_open()) last_bulk_ = layout_.bulk;
  is_warm_ = solution.kind == Solution::Kind::kSolved;
  return solution;
}

// The last multipliers are kept unless they do much worse than none.
bool Solver::start_warm() {
  const Layout layout = layout_for(transition_, sketch_, theta_, layout_.bulk, widening_);
  move_to(layout, true);
  return mesh_->is_finite() && program_->value() > -sketch_.n;
}

void Solver::start_cold(Spread bulk) {
  layout_ = layout_for(transition_, sketch_, theta_, bulk, widening_);
  laid_for_ = layout_.bulk;
  States states(layout_, anchor_of(sketch_, layout_));
  FlowPoint point{Doubles(states.size()), 0, {}, typical_shares(layout_, states)};
  for (double& count : point.occupancy) count = sketch_.n * count + kColdOccupancy;
  columns_.clear();
  choose_columns(point.multipliers);
  program_.reset();
  mesh_.reset();
  lay(std::move(states), std::move(point));
}

// The columns are triangular in the components, so the multipliers carry over by substitution.
void Solver::choose_columns(Doubles& multipliers) {
  Doubles own(sketch_.statistic.size);
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    for (std::size_t j = 0; j < own.size(); ++j)
      own[j] += multipliers[c] * columns_[c].coefficients[j];
  }
  chosen_for_ = layout_.bulk;
  const Support window{layout_.lower, layout_.upper, false, {}};
  columns_ = KnownSums(sketch_, window, chosen_for_, true).columns();
  statistic_ = column_statistic(sketch_, columns_);
  if (statistic_.may_jump)
    add_jumps(States(layout_, layout_.bulk.centre).x(), kJumpProbes, statistic_);
  multipliers.resize(columns_.size());
  for (std::size_t c = columns_.size(); c-- > 0;) {
    const KnownSums::Column& column = columns_[c];
    multipliers[c] = own[column.component] / column.coefficients[column.component];
    for (std::size_t j = 0; j < own.size(); ++j) own[j] -= multipliers[c] * column.coefficients[j];
  }
}

void Solver::lay(States states, FlowPoint point) {
  problem_ = flow_problem(sketch_, columns_, layout_, states);
  Mesh mesh(transition_, theta_, statistic_, std::move(states), layout_.marks(),
            mesh_ ? &*mesh_ : nullptr);
  mesh_ = std::move(mesh);
  program_.emplace(*mesh_, problem_, std::move(point));
  // Rows that miss the tilted step altogether would mislead the first steps.
  double error = 0;
  for (int round = 0; round < kStepsPerRound && mesh_->is_finite(); ++round) {
    if (!refine_rows({}, kRoughMesh * std::sqrt(sketch_.n), error)) break;
  }
}

void Solver::move_to(const Layout& layout, bool keeps_states) {
  layout_ = layout;
  if (!keeps_states) laid_for_ = layout.bulk;
  States states =
      keeps_states ? States(layout, mesh_->states()) : States(layout, anchor_of(sketch_, layout));
  FlowPoint point = transfer(program_->point(), mesh_->states(), states, sketch_.n);
  if (distance(layout.bulk, chosen_for_) > kVeryFarMove) choose_columns(point.multipliers);
  lay(std::move(states), std::move(point));
}

bool Solver::refine_rows(const std::vector<Doubles>& directions, double tolerance, double& error) {
  const FlowPoint& point = program_->point();
  std::vector<Doubles> effects;
  effects.reserve(directions.size());
  for (const Doubles& direction : directions) effects.push_back(program_->effects(direction));
  const double misses = 1 + std::sqrt(2 * std::max(program_->value(), 0.0));
  const Doubles errors = mesh_->errors(point.occupancy, program_->shares(), effects, 1 / misses);
  error = std::accumulate(errors.begin(), errors.end(), 0.0);
  if (!directions.empty())
    rare_variance_ = mesh_->rare_variance(point.occupancy, program_->shares(), effects);
  if (!mesh_->refine(errors, tolerance, point.occupancy, program_->shares())) return false;
  program_.emplace(*mesh_, problem_, FlowPoint(point));
  return true;
}

// The gaps' errors have either sign, so they add up as squares.
bool Solver::refine_states(const std::vector<Doubles>& directions, double tolerance,
                           double& error) {
  const States& states = mesh_->states();
  const FlowPoint& point = program_->point();
  const double misses = 1 + std::sqrt(2 * std::max(program_->value(), 0.0));
  Doubles squares = states.errors(point.potential.data());
  for (double& square : squares) square = std::pow(square / misses, 2);
  for (const Doubles& direction : directions) {
    const Doubles errors = states.errors(direction.data());
    for (std::size_t i = 0; i < errors.size(); ++i) squares[i] += errors[i] * errors[i];
  }
  for (std::size_t i = 0; i < squares.size(); ++i) {
    const double density =
        point.occupancy[i] / states.width(i) + point.occupancy[i + 1] / states.width(i + 1);
    squares[i] *= std::pow(density / 2 * (states.x()[i + 1] - states.x()[i]), 2);
  }
  error = std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0));
  const std::vector<int> pieces = pieces_for(squares, tolerance * tolerance);
  if (pieces.empty()) return false;
  std::vector<bool> is_marked(pieces.size());
  std::transform(pieces.begin(), pieces.end(), is_marked.begin(),
                 [](int count) { return count > 1; });
  States finer = states.refined(std::move(is_marked));
  FlowPoint moved = transfer(point, states, finer, sketch_.n);
  lay(std::move(finer), std::move(moved));
  return true;
}

// The layout shapes the result through the mass at the window's ends, and through the sequences'
// ends. Those weigh less, the more steps there are to each.
bool Solver::follow_minimiser(double tolerance, Pursuit& pursuit) {
  const Spread bulk =
      pursuit.next(layout_.bulk, flow_bulk(sketch_, *mesh_, *program_, layout_.bulk));
  const Doubles& occupancy = program_->point().occupancy;
  const double sequences =
      sketch_.unknown_ends + std::accumulate(sketch_.finishes.begin(), sketch_.finishes.end(), 0.0);
  const double through_ends = sequences * std::sqrt(sequences / sketch_.n);
  const double sensitivity = through_ends + (sketch_.unknown_ends > 0 ? kVarianceGrowth : 0) +
                             occupancy.front() + occupancy.back() +
                             kVarianceGrowth * rare_variance_;
  const double move = distance(bulk, layout_.bulk);
  const double drift = distance(bulk, laid_for_);
  const bool keeps_states =
      pursuit.has_turned() || (drift < kFarMove && drift * through_ends < tolerance);
  if (keeps_states && move * sensitivity < tolerance) return false;
  move_to(layout_for(transition_, sketch_, theta_, bulk, widening_), keeps_states);
  return true;
}

Solution Solver::converge(Accuracy accuracy) {
  double last = kEndless;
  Pursuit pursuit;
  for (int round = 0; round < kRounds && mesh_->is_finite(); ++round) {
    checkpoint_();
    if (mesh_->states().size() > kMostStates || mesh_->cells().log_p.size() > kMostCells) break;
    double gain = kEndless;
    bool is_full = false;
    double misses = 0;
    double tolerance = 0;
    const auto is_converged = [&] {
      return is_full && gain < kConvergedGain * tolerance * (1 + misses);
    };
    for (int step = 0; step < kStepsPerRound && !is_converged(); ++step) {
      const FlowProgram::Step taken = program_->step();
      gain = taken.gain;
      is_full = taken.is_full;
      if (std::isnan(gain)) return {};
      if (program_->is_unbounded()) return {Solution::Kind::kInfeasible};
      misses = std::sqrt(2 * std::max(program_->value(), 0.0));
      tolerance = accuracy.tolerance + accuracy.relative * misses + kRareShare * rare_variance_;
    }
    const bool has_converged = is_converged();
    if (!has_converged) tolerance += kRoughMesh * std::sqrt(std::min(gain, sketch_.n));
    const Sensitivity sensitivity = program_->sensitivity();
    const double ends = cost_of_ends(sketch_, layout_, states(), program_->point().potential);
    Solution solution{Solution::Kind::kSolved, program_->value() - ends};
    double rows = 0;
    double gaps = 0;
    const bool is_last = round >= accuracy.rounds;
    if (!is_last && refine_rows(sensitivity.directions, tolerance, rows)) continue;
    if (has_converged || is_last) {
      solution.log_term = log_saddlepoint(sketch_, columns_, sensitivity.covariance) +
                          log_finishing(sketch_, layout_, *mesh_, *program_) - ends;
    }
    if (is_last) {
      // Multipliers that still do worse than none say nothing of the distance.
      const bool is_usable = has_converged || program_->value() >= 0;
      return is_usable && std::isfinite(solution.log_term) ? solution : Solution{};
    }
    const double slack = kLayoutShare * tolerance * (1 + misses);
    // A move that changed nothing need not be followed by another: a walk could drift for ever.
    const double result = has_converged ? solution.log_term - solution.distance : kEndless;
    const bool is_steady = std::abs(result - last) < slack;
    if (!is_steady && follow_minimiser(slack, pursuit)) {
      last = result;
      continue;
    }
    if (refine_states(sensitivity.directions, tolerance, gaps) || !has_converged) continue;
    if (rows > tolerance || !std::isfinite(result)) break;
    const LargestStep largest =
        largest_step(sketch_, columns_, layout_, *mesh_, *program_, sensitivity.directions);
    solution.log_term += largest.log_term;
    if (!std::isfinite(solution.log_term)) break;
    // Steps that happen less than once are never resolved well enough for their variance.
    solution.error = std::max(rows + gaps, tolerance / 2) * (1 + misses) + 1 / sketch_.n +
                     std::max(rare_variance_, largest.rare_variance) / 2;
    for (const KnownSums::Column& column : columns_)
      solution.rank += column.lower == column.upper ? 1 : 0;
    return solution;
  }
  return {};
}

}  // namespace sanov::chain
