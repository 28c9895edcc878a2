#include "harness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace tenon::bench {
namespace {

struct Row {
  std::string workload;
  std::string baseline;
  double goal;
  std::size_t items;
};

struct Results {
  std::map<std::string, void (*)()> suites;
  std::vector<Row> rows;
  bool untimed = false;
  std::map<std::string, double> nanoseconds;  ///< The least for one call, by "workload/contender".
};

Results& results() {
  static Results all;
  return all;
}

bool is_sweep(std::string_view workload) { return workload.starts_with("sweep."); }

bool is_whole_frame(std::string_view name) { return name.contains(".frame"); }

/// Other programs can only add to a time, so the least of many short repetitions is the best estimate.
class LeastTime : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      double& least = results().nanoseconds.try_emplace(run.run_name.function_name, 1e300).first->second;
      least = std::min(
          least, is_whole_frame(run.run_name.function_name) ? run.GetAdjustedRealTime() : run.GetAdjustedCPUTime());
    }
  }
};

void report() {
  std::ofstream table{"bench.tsv"};
  std::ofstream sweep{"bench-sweep.tsv"};
  std::map<std::string, std::vector<std::pair<double, std::string>>> swept;
  fmt::print("\n{:<28}{:<16}{:>12}{:>14}{:>10}{:>7}\n", "workload", "baseline", "tenon, ns", "baseline, ns", "speed-up",
             "goal");
  for (const Row& row : results().rows) {
    const double own = results().nanoseconds[row.workload + "/tenon"];
    const double other = results().nanoseconds[row.workload + "/" + row.baseline];
    if (own == 0 || other == 0) continue;
    const double speed_up = other / own;
    (is_sweep(row.workload) ? sweep : table) << fmt::format("{}\t{}\t{:.3f}\n", row.workload, row.baseline, speed_up);
    if (is_sweep(row.workload)) {
      const std::size_t format = row.workload.rfind('.');
      swept[row.workload.substr(0, format)].emplace_back(speed_up, row.workload.substr(format + 1));
      continue;
    }
    const auto items = static_cast<double>(row.items);
    fmt::print("{:<28}{:<16}{:>12.2f}{:>14.2f}{:>10.2f}{:>7}{}\n", row.workload, row.baseline, own / items,
               other / items, speed_up, row.goal > 0 ? fmt::format("{}", row.goal) : "",
               speed_up < row.goal ? "  short" : "");
  }
  if (!swept.empty()) fmt::print("\n{:<32}{:>8}{:>8}{:>8}\n", "against a plain loop", "best", "median", "worst");
  for (auto& [group, formats] : swept) {
    std::ranges::sort(formats);
    fmt::print("{:<32}{:>8.2f}{:>8.2f}{:>8.2f}  {}\n", group, formats.back().first, formats[formats.size() / 2].first,
               formats.front().first, formats.front().second);
  }
  if (!table.flush() || !sweep.flush()) throw std::runtime_error("cannot write bench.tsv and bench-sweep.tsv");
}

void run(std::vector<char*> arguments) {
  std::string interleave = "--benchmark_enable_random_interleaving=true";
  arguments.insert(arguments.begin() + 1, interleave.data());
  auto count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  std::vector<std::string> names{arguments.begin() + 1, arguments.begin() + count};
  if (names.empty()) {
    for (const auto& [name, add_workloads] : results().suites) names.push_back(name);
  }
  for (const std::string& name : names) {
    if (!results().suites.contains(name)) throw std::runtime_error(fmt::format("there is no suite '{}'", name));
    fmt::print(stderr, "timing {}\n", name);
    results().suites[name]();
    time_added_workloads();
  }
  report();
}

}  // namespace

Suite::Suite(std::string name, void (*add_workloads)()) { results().suites.emplace(std::move(name), add_workloads); }

void time_added_workloads() {
  if (!std::exchange(results().untimed, false)) return;
  LeastTime reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
}

void require_same_work(bool same, std::string_view workload) {
  if (!same) throw std::runtime_error(fmt::format("{}: tenon and its baseline gave different results", workload));
}

std::vector<std::string> run_peers(std::string_view task, std::span<const std::filesystem::path> files) {
  std::string command = fmt::format(R"(node "{}/bench/peers.mjs" "{}" {})", TENON_SOURCE_DIR, TENON_PEERS, task);
  for (const std::filesystem::path& file : files)
    command += fmt::format(R"( "{}")", (TENON_SOURCE_DIR / file).string());
  if (std::system((command + " > bench-peer.txt").c_str()) != 0)
    throw std::runtime_error(fmt::format("the JavaScript peer '{}' failed; scripts/setup peers installs it", task));
  std::vector<std::string> lines;
  std::ifstream output{"bench-peer.txt"};
  for (std::string line; std::getline(output, line);) lines.push_back(line);
  return lines;
}

void Workload::against_javascript(const std::string& peer, double goal,
                                  std::span<const std::filesystem::path> files) const {
  results().nanoseconds[name_ + "/" + peer] = std::stod(run_peers(peer, files).at(0));
  add_row(peer, goal);
}

void Workload::configure(benchmark::internal::Benchmark& timed) const {
  results().untimed = true;
  timed.MinTime(is_sweep(name_) ? 0.001 : 0.01)->Repetitions(is_sweep(name_) ? 5 : 25);
}

void Workload::time_drained(const std::string& contender, std::function<void()> call) const {
  results().untimed = true;
  drain_();
  const auto frames = [call = std::move(call), drain = drain_,
                       is_whole = is_whole_frame(name_)](benchmark::State& state) {
    for ([[maybe_unused]] auto frame : state) {
      call();
      if (is_whole) drain();
      state.PauseTiming();
      drain();
      state.ResumeTiming();
    }
  };
  // A software GPU takes far longer than the call, so the count is fixed.
  benchmark::RegisterBenchmark((name_ + "/" + contender).c_str(), frames)
      ->Iterations(2)
      ->Repetitions(is_whole_frame(name_) ? 8 : 30);
}

void Workload::add_row(const std::string& baseline, double goal) const {
  results().rows.push_back({name_, baseline, goal, items_});
}

std::string source_text(const std::filesystem::path& path) {
  std::ostringstream text;
  if (!(text << std::ifstream{TENON_SOURCE_DIR / path, std::ios::binary}.rdbuf()))
    throw std::runtime_error("cannot read " + path.string());
  return text.str();
}

}  // namespace tenon::bench

/// tenon_bench [SUITE...] [--benchmark_filter=REGEX]
int main(int count, char** arguments) {
  try {
    tenon::bench::run({arguments, arguments + count});
  } catch (const std::exception& error) {
    fmt::print(stderr, "bench: {}\n", error.what());
    return 1;
  }
}
