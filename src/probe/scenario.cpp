#include "probe/scenario.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "data/probe_scenarios_toml.hpp"
#include "json/view.hpp"
#include "language/language.hpp"
#include "nowline/language.hpp"
#include "text/toml_file.hpp"

namespace nowline::probe {
namespace {

std::string text_in(const TomlFile& file, const toml::table& table, std::string_view key) {
  return table.contains(key) ? file.as<std::string>(*table.get(key), "a string in quotes").get()
                             : "";
}

// `at` is on the zone's clocks, unless it has an offset of its own.
Turn read_turn(const TomlFile& file, const toml::table& table, std::string_view language,
               const Zone& zone) {
  file.allow_only(table, Language::tags_after({"at", "dates", "days_until", "yes", "says",
                                               "never_says", "slack", "sound"}));
  const auto text = [&](std::string_view key) { return text_in(file, table, key); };
  const Resolution at = resolve(text("at"), {Instant(), zone});
  if (at.kind != Kind::instant || !at.reading || at.relative) {
    file.fail(
        table.source(),
        R"(Expected `at` to be one instant in the zone, such as "2026-03-22 23:45". )" + at.reason);
  }

  Turn turn{*at.reading->instants.from,
            text(language),
            {text("dates"), text("days_until"), table["yes"].value<bool>(), text("says"),
             text("never_says"), table["slack"].value_or(0), table["sound"].value_or(false)}};
  const std::string expression = turn.expected.dates + turn.expected.days_until;
  const auto reading = resolve(expression, {turn.at, zone}).reading;
  if (turn.question.empty()) {
    file.fail(table.source(), "Expected a question in each language that the first turn has.");
  }
  if (expression.empty() ? !turn.expected.yes && turn.expected.says.empty() && !turn.expected.sound
                         : !reading || !reading->range.start || !reading->range.end) {
    file.fail(table.source(),
              "Expected one of dates or days_until, with an expression that has a start and an "
              "end, or yes, says or sound.");
  }
  return turn;
}

void add_scenario(std::vector<Scenario>& all, const TomlFile& file, const toml::table& table,
                  const Zone& zone) {
  const std::vector<const toml::node*> turns = file.list(table, "turns");
  const auto first_has = [&](std::string_view language) {
    return !turns.empty() && file.as<toml::table>(*turns[0], "a turn").contains(language);
  };
  const std::vector<std::string_view> languages = Language::tags_after({});
  if (std::ranges::none_of(languages, first_has)) {
    file.fail(table.source(), fmt::format("Expected turns, each with a question in {}.",
                                          fmt::join(languages, " or ")));
  }

  for (const std::string_view language : languages) {
    if (!first_has(language)) {
      continue;
    }
    Scenario& scenario =
        all.emplace_back(Scenario{text_in(file, table, "name"), std::string(language), zone,
                                  table["any_time"].value_or(false)});
    for (const toml::node* node : file.list(table, "documents")) {
      const auto& document = file.as<toml::table>(*node, "a document");
      file.allow_only(document, Language::tags_after({"created_at", "valid_until"}));
      scenario.documents.push_back({text_in(file, document, language),
                                    text_in(file, document, "created_at"),
                                    text_in(file, document, "valid_until")});
    }
    for (const toml::node* node : file.list(table, "tools")) {
      const auto& tool = file.as<toml::table>(*node, "a tool");
      file.allow_only(tool, {"name", "schema"});
      scenario.tools.push_back({text_in(file, tool, "name"), text_in(file, tool, "schema")});
      if (scenario.tools.back().name.empty() ||
          !JsonDocument(scenario.tools.back().schema).root()) {
        file.fail(tool.source(), "Expected a name, and a schema that is a JSON object in quotes.");
      }
    }
    for (const toml::node* turn : turns) {
      scenario.turns.push_back(
          read_turn(file, file.as<toml::table>(*turn, "a turn"), language, zone));
    }
  }
}

std::vector<Scenario> scenarios_of(const TomlFile& file) {
  if (const toml::node& version = file.required(file.root(), "version"); version.value_or(0) != 1) {
    file.fail(version.source(), "This release reads scenarios of version 1.");
  }
  file.allow_only(file.root(), {"version", "scenarios"});

  std::vector<Scenario> all;
  for (const toml::node* node : file.list(file.root(), "scenarios")) {
    const auto& table = file.as<toml::table>(*node, "a [[scenarios]] table");
    file.allow_only(table, {"name", "zones", "any_time", "documents", "tools", "turns"});
    file.required(table, "name");
    for (const toml::node& name :
         file.as<toml::array>(file.required(table, "zones"), "a list of zones")) {
      const auto zone = Zone::find(name.value_or(""));
      if (!zone) {
        file.fail(name.source(), "Expected an IANA zone, such as \"Asia/Shanghai\".");
      }
      add_scenario(all, file, table, *zone);
    }
  }
  return all;
}

}  // namespace

std::vector<Scenario> built_in_scenarios() {
  return scenarios_of(TomlFile(data::probe_scenarios_toml, "data/probe/scenarios.toml",
                               ErrorCode::invalid_setting));
}

std::vector<Scenario> read_scenarios(const std::filesystem::path& path) {
  return scenarios_of(TomlFile::open(path, ErrorCode::invalid_setting));
}

}  // namespace nowline::probe
