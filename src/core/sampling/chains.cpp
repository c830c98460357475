#include "chains.h"

#include <algorithm>

namespace sanov {
namespace {

// The usual standard: see mixing.h.
constexpr double kLargestRHat = 1.01;
constexpr double kLeastEffectiveSize = 400;

// A record as long as this, or of two checks if that is more, is thinned by two.
constexpr Index kMostRecorded = 1280;

// One part in so many of each record is left out, as it may remember the start.
constexpr Index kBurnInParts = 5;

using Record = std::vector<Vector>;

Draws diagnose(const std::vector<Record>& records) {
  const Index first = length(records[0]) / kBurnInParts;
  const Index kept = length(records[0]) - first;
  Draws draws;
  draws.values.resize(records[0][0].size(), kept * length(records));
  for (Index j = 0; j < draws.values.cols(); ++j) {
    draws.values.col(j) = records[j / kept][first + j % kept];
  }
  for (Index i = 0; i < draws.values.rows(); ++i) {
    const Vector row = draws.values.row(i);
    const Mixing each = mixing(MatrixView(row.data(), kept, length(records)));
    draws.worst.r_hat = std::max(draws.worst.r_hat, each.r_hat);
    draws.worst.effective_size = std::min(draws.worst.effective_size, each.effective_size);
  }
  draws.has_mixed =
      draws.worst.r_hat <= kLargestRHat && draws.worst.effective_size >= kLeastEffectiveSize;
  return draws;
}

void thin(Record& record) {
  for (Index i = 0; 2 * i < length(record); ++i) record[i] = record[2 * i + 1];
  record.resize(record.size() / 2);
}

}  // namespace

Draws run_chains(const std::vector<MonteCarloChain*>& chains, const Resources& resources,
                 Index draws_per_check) {
  // What is left of a record must have two equal halves.
  draws_per_check -= draws_per_check % (4 * kBurnInParts);
  std::vector<Record> records(chains.size());
  Index stride = 1;
  while (true) {
    parallel_for(length(chains), resources.threads, resources.monitor, [&](Index c) {
      for (Index step = 1; step <= draws_per_check * stride; ++step) {
        resources.monitor.checkpoint();
        chains[c]->advance();
        resources.monitor.advance(1);
        if (step % stride == 0) records[c].push_back(chains[c]->draw());
      }
    });
    Draws draws = diagnose(records);
    double spent = 0;
    for (const MonteCarloChain* chain : chains) spent += chain->spent();
    if (draws.has_mixed || spent >= static_cast<double>(chains.size())) return draws;
    if (length(records[0]) >= kMostRecorded && length(records[0]) % (2 * draws_per_check) == 0) {
      std::for_each(records.begin(), records.end(), thin);
      stride *= 2;
    }
  }
}

}  // namespace sanov
