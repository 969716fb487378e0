#include "probe/report.hpp"

#include <array>
#include <map>
#include <optional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "json/tree.hpp"

namespace nowline::probe {
namespace {

struct Totals {
  int asked = 0;
  std::array<int, 4> outcomes{};
  int repeated_notes = 0;
  std::int64_t input_tokens = 0;
  std::optional<std::int64_t> cached_tokens;
  /// Of first turns, whose length does not depend on what the model said.
  std::int64_t opening_tokens = 0;
  int openings = 0;

  void add(const Trial& trial) {
    ++asked;
    ++outcomes.at(static_cast<std::size_t>(trial.judgement.outcome));
    repeated_notes += trial.repeats_note ? 1 : 0;
    input_tokens += trial.usage.input_tokens.value_or(0);
    if (trial.usage.cached_tokens) {
      cached_tokens = cached_tokens.value_or(0) + *trial.usage.cached_tokens;
    }
    if (trial.turn == 0 && trial.usage.input_tokens) {
      opening_tokens += *trial.usage.input_tokens;
      ++openings;
    }
  }
};

Json summary_of(const std::vector<Trial>& trials) {
  std::map<Strategy, Totals> by_strategy;
  for (const Trial& trial : trials) {
    by_strategy[trial.strategy].add(trial);
  }
  const Totals bare = by_strategy.contains(Strategy::none) ? by_strategy[Strategy::none] : Totals();

  Json summary = Json::array();
  for (const auto& [strategy, own] : by_strategy) {
    summary.push_back({{"strategy", name_of(strategy)},
                       {"asked", own.asked},
                       {"right", own.outcomes[0]},
                       {"wrong", own.outcomes[1]},
                       {"unreadable", own.outcomes[2]},
                       {"failed", own.outcomes[3]},
                       {"repeated_notes", own.repeated_notes},
                       {"cached_percent", own.cached_tokens && own.input_tokens > 0
                                              ? Json(100 * *own.cached_tokens / own.input_tokens)
                                              : Json()},
                       {"tokens_added", own.openings > 0 && bare.openings > 0
                                            ? Json(own.opening_tokens / own.openings -
                                                   bare.opening_tokens / bare.openings)
                                            : Json()}});
  }
  return summary;
}

// XML has no way to spell most control codes.
std::string as_xml(std::string_view text) {
  std::string xml;
  for (const char byte : text) {
    const bool is_control = static_cast<unsigned char>(byte) < ' ';
    xml += std::string_view("<>&\"").find(byte) != std::string_view::npos
               ? fmt::format("&#{};", int{byte})
               : std::string(1, is_control ? ' ' : byte);
  }
  return xml;
}

}  // namespace

std::string title_of(const Trial& trial) {
  return fmt::format("{}, {}, {}, turn {}", trial.scenario->name, trial.scenario->language,
                     trial.scenario->zone.name(), trial.turn + 1);
}

std::string table_of(const std::vector<Trial>& trials) {
  std::vector<std::string> names;
  std::map<std::string, std::map<Strategy, Totals>> rows;
  for (const Trial& trial : trials) {
    names.insert(names.end(), rows.contains(trial.scenario->name) ? 0 : 1, trial.scenario->name);
    rows[trial.scenario->name][trial.strategy].add(trial);
  }

  const Json summary = summary_of(trials);
  const auto line = [&summary](std::string_view label, const char* key) {
    std::string text = fmt::format("{:28}", label);
    for (const Json& one : summary) {
      text += fmt::format("{:>11}", one[key].is_string()
                                        ? one[key].get<std::string>()
                                        : (one[key].is_null() ? "-" : to_text(one[key])));
    }
    return text + '\n';
  };

  std::string table = line("", "strategy");
  for (const std::string& name : names) {
    table += fmt::format("{:28}", name);
    for (const auto& [strategy, totals] : rows[name]) {
      table += fmt::format("{:>11}", fmt::format("{}/{}", totals.outcomes[0], totals.asked));
    }
    table += '\n';
  }
  return table + '\n' + line("Asked", "asked") + line("Right", "right") + line("Wrong", "wrong") +
         line("Unreadable", "unreadable") + line("Failed", "failed") +
         line("Repeated the note", "repeated_notes") +
         line("Prompt tokens cached, %", "cached_percent") +
         line("Tokens added to a first turn", "tokens_added");
}

std::string json_of(const std::vector<Trial>& trials, bool ok) {
  Json list = Json::array();
  for (const Trial& trial : trials) {
    const Turn& turn = trial.scenario->turns[trial.turn];
    list.push_back({{"strategy", name_of(trial.strategy)},
                    {"scenario", trial.scenario->name},
                    {"language", trial.scenario->language},
                    {"time_zone", trial.scenario->zone.name()},
                    {"as_of", format_instant(turn.at)},
                    {"question", turn.question},
                    {"answer", trial.answer},
                    {"expected", trial.judgement.expected},
                    {"outcome", name_of(trial.judgement.outcome)}});
  }
  return to_text({{"version", 1}, {"ok", ok}, {"summary", summary_of(trials)}, {"trials", list}}) +
         '\n';
}

std::string junit_of(const std::vector<Trial>& trials) {
  std::string cases;
  int failures = 0;
  for (const Trial& trial : trials) {
    cases += fmt::format(R"(  <testcase classname="{}" name="{}">)", name_of(trial.strategy),
                         as_xml(title_of(trial)));
    if (const auto& [outcome, expected] = trial.judgement; outcome != Outcome::right) {
      ++failures;
      cases += fmt::format(R"(<failure type="{}" message="Expected {}">{}</failure>)",
                           name_of(outcome), as_xml(expected), as_xml(trial.answer));
    }
    cases += "</testcase>\n";
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"nowline probe\" tests=\"{}\" "
      "failures=\"{}\">\n{}</testsuite>\n",
      trials.size(), failures, cases);
}

}  // namespace nowline::probe
