#include <algorithm>
#include <array>
#include <optional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "cli/arguments.hpp"
#include "files/text_file.hpp"
#include "probe/report.hpp"
#include "settings/values.hpp"

namespace nowline::cli {
namespace {

using probe::Scenario;
using probe::Strategy;

probe::Endpoint endpoint_of(const ops::Service& service, Arguments& arguments) {
  std::string url = arguments.fields["base_url"];
  url.erase(url.find_last_not_of('/') + 1);
  const auto& protocol = conversation::Protocol::named(arguments.fields["protocol_of_endpoint"],
                                                       ErrorCode::invalid_setting);
  // Never a provider's own variable, whose key would go to any URL that is probed.
  const char* key = std::getenv("NOWLINE_PROBE_KEY");
  const bool lacks_version = !protocol.base_has_version && !url.ends_with(protocol.version);
  return {lacks_version ? http::joined(url, protocol.version) : url,
          arguments.fields["model"],
          key != nullptr ? key : "none",
          &protocol,
          arguments.fields["system"].empty() ? "" : files::read_text(arguments.fields["system"]),
          number_from(arguments.fields["max_tokens"], 0, 1'000'000),
          service.post};
}

std::vector<Scenario> scenarios_of(Arguments& arguments, std::optional<Instant> only_at) {
  std::vector<Scenario> scenarios =
      arguments.fields.contains("only_own") ? std::vector<Scenario>() : probe::built_in_scenarios();
  for (const std::string& path : arguments.paths) {
    std::ranges::move(probe::read_scenarios(path), std::back_inserter(scenarios));
  }
  const std::string& language = arguments.fields["language"];
  std::erase_if(scenarios, [&](const Scenario& one) {
    return (only_at && !one.any_time) || (!language.empty() && one.language != language);
  });
  for (Scenario& scenario : scenarios) {
    for (probe::Turn& turn : scenario.turns) {
      turn.at = only_at.value_or(turn.at);
    }
  }
  if (scenarios.empty()) {
    throw Error(ErrorCode::invalid_request,
                "No scenario is left to run. The languages are en and zh, and --via direct needs "
                "scenarios with any_time.");
  }
  return scenarios;
}

}  // namespace

int run_probe(ops::Service& service, Arguments& arguments) {
  const Strategy tested = std::array{Strategy::nowline, Strategy::none, Strategy::gateway}.at(
      one_of(arguments.fields["via"], {"nowline", "direct", "gateway"}));
  const bool compares = arguments.fields.contains("compare");
  if (compares && tested != Strategy::nowline) {
    throw Error(ErrorCode::invalid_request, "--compare needs the model's own URL, and no --via.");
  }
  const auto strategies =
      compares ? std::vector{Strategy::none, Strategy::timestamp, Strategy::date, tested}
               : std::vector{tested};
  const probe::Endpoint endpoint = endpoint_of(service, arguments);
  const std::vector<Scenario> scenarios = scenarios_of(
      arguments, tested == Strategy::none
                     ? std::optional(service.settings.now.value_or(service.clock.now()))
                     : std::nullopt);

  const files::ScratchFolder folder;
  const Engine engine({{"data_dir", folder.path()}, {"store", ""}, {"embeddings_url", ""}});
  std::size_t calls = 0;
  for (const Scenario& scenario : scenarios) {
    calls += scenario.turns.size() * strategies.size();
  }
  fmt::print(stderr, "This will make {} calls to {}.\n", calls, endpoint.model);

  std::vector<probe::Trial> trials;
  bool ok = true;
  for (const Strategy strategy : strategies) {
    for (const Scenario& scenario : scenarios) {
      probe::run(scenario, strategy, endpoint, engine, [&](probe::Trial trial) {
        const auto& [outcome, expected] = trial.judgement;
        const std::string miss =
            outcome == probe::Outcome::right
                ? ""
                : fmt::format(". Expected {}, got {}", expected, to_text(trial.answer));
        fmt::print(stderr, "[{}/{}] {}: {}: {}{}\n", trials.size() + 1, calls, name_of(strategy),
                   title_of(trial), name_of(outcome), miss);
        ok = ok && (strategy != tested || miss.empty());
        trials.push_back(std::move(trial));
      });
    }
  }

  fmt::print("{}", arguments.json ? json_of(trials, ok) : table_of(trials));
  if (!arguments.fields["report"].empty()) {
    files::write_text(arguments.fields["report"], json_of(trials, ok));
  }
  if (!arguments.fields["junit"].empty()) {
    files::write_text(arguments.fields["junit"], junit_of(trials));
  }
  return ok ? 0 : 1;
}

}  // namespace nowline::cli
