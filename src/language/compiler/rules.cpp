#include "language/compiler/rules.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "text/text.hpp"

namespace nowline::compiler {
namespace {

// As many as Parse has room for.
constexpr int most_remembered = 24;

void unite(Needed& all, const Needed& more) {
  if (all && more) {
    all->insert(more->begin(), more->end());
  } else {
    all.reset();
  }
}

Needed first_of(const Rule::Alternative& alternative) {
  Needed first = alternative.first;
  for (const Rule* rule : alternative.first_rules) {
    unite(first, rule->first);
  }
  return first;
}

std::string has_any(std::string_view tags, const Needed& needed) {
  return needed ? fmt::format("{}.has_any(among<{}>)", tags, fmt::join(*needed, ", ")) : "true";
}

// The cheap tests that spare most alternatives from being tried.
std::string is_worth_trying(const Rule& rule, const Rule::Alternative& alternative) {
  std::string test =
      has_any(alternative.extends ? "best.end->word->tags" : "own", first_of(alternative));
  test += alternative.folder == rule.folder
              ? ""
              : fmt::format(" && (parse.folders & {}U) != 0", alternative.folder->bit);
  for (const std::set<int>& needed : alternative.needs) {
    test += " && " + has_any("parse.tags", needed);
  }
  return test;
}

std::string function_of(const Rule& rule) {
  std::string alternatives;
  std::string seeds;
  std::string extensions;
  for (const Rule::Alternative& one : rule.alternatives) {
    const std::string name = fmt::format("{}_{}", rule.function(), &one - rule.alternatives.data());
    alternatives += fmt::format(
        "#line {} \"{}\"\nstatic Read<{}> {}(Parse& parse, const Token* start{}) {{ {} }}\n",
        one.line.number, one.line.file, rule.type, name,
        one.extends ? fmt::format(", const Read<{}>& self", rule.type) : "", one.body);
    (one.extends ? extensions : seeds) +=
        fmt::format("  if ({}) keep_longer({}, {}(parse, at{}));\n", is_worth_trying(rule, one),
                    one.extends ? "grown" : "best", name, one.extends ? ", best" : "");
  }
  const std::string growth = fmt::format(
      "  for (int steps = 0; best && steps < 16; ++steps) {{\n  Read<{}> grown;\n{}  if (!grown || "
      "grown.end <= best.end) break;\n  best = grown;\n  }}\n",
      rule.type, extensions);
  const std::string call =
      rule.slot ? fmt::format("parse.remembered({}, at, {}_longest)", *rule.slot, rule.function())
                : rule.function() + "_longest(parse, at)";
  return fmt::format(
      "{0}static Read<{1}> {2}_longest(Parse& parse, const Token* at) {{\n  const Tags& own = "
      "at->word->tags;\n  Read<{1}> best;\n{3}{4}  return best;\n}}\n"
      "Read<{1}> {2}(Parse& parse, const Token* at) {{\n  return {5} ? {6} : Read<{1}>();\n}}\n\n",
      alternatives, rule.type, rule.function(), seeds, extensions.empty() ? "" : growth,
      has_any("at->word->tags", rule.first), call);
}

}  // namespace

Rules::Rules(const std::vector<Folder>& folders, Words& words) {
  for (const Folder& folder : folders) {
    Rule* rule = nullptr;
    for (const Line& line : lines_in(folder, ".rules")) {
      if (line.indent == 0) {
        rule = &declare(folder, line);
      } else if (rule == nullptr) {
        line.fail("an alternative must follow a line \"NAME gives KIND\"");
      } else {
        rule->alternatives.push_back({line, &folder});
      }
    }
  }
  for (Rule& rule : rules_) {
    for (Rule::Alternative& alternative : rule.alternatives) {
      translate(alternative, rule, *this, words);
    }
  }
  find_first_tokens();
  std::set<const Rule*> cleared;
  for (const Rule& rule : rules_) {
    std::vector<const Rule*> path;
    require_no_cycle(rule, path, cleared);
  }
}

Rule* Rules::named(const std::string& name, const Folder* folder) {
  const auto found = std::ranges::find_if(
      rules_, [&](const Rule& rule) { return rule.name == name && rule.folder == folder; });
  return found != rules_.end()
             ? &*found
             : (folder->parent != nullptr ? named(name, folder->parent) : nullptr);
}

// "NAME gives KIND [remembered]", or "more NAME" for one that an ancestor has.
Rule& Rules::declare(const Folder& folder, const Line& line) {
  static const std::map<std::string_view, std::string> types{{"time", "NodeId"},
                                                             {"number", "double"},
                                                             {"amount", "Amount"},
                                                             {"clock", "TimeOfDay"},
                                                             {"nothing", "bool"}};
  const std::vector<std::string_view> parts = text::split(line.text, ' ');
  if (parts.size() == 2 && parts[0] == "more") {
    Rule* known = named(std::string(parts[1]), &folder);
    if (known == nullptr) {
      line.fail(fmt::format("there is no rule {} to add to", parts[1]));
    }
    return *known;
  }
  const bool is_remembered = parts.size() == 4 && parts[3] == "remembered" && parts[2] != "nothing";
  if (parts.size() != (is_remembered ? 4 : 3) || parts[1] != "gives" || !types.contains(parts[2])) {
    line.fail(
        "a rule begins \"NAME gives time\", or number, amount, clock or nothing. \"more NAME\" "
        "adds to one.");
  }
  if (named(std::string(parts[0]), &folder) != nullptr) {
    line.fail(
        fmt::format("there is a rule {0} already. Write \"more {0}\" to add to it.", parts[0]));
  }
  if (is_remembered && slots_ == most_remembered) {
    line.fail("too many rules are remembered");
  }
  rules_.push_back({std::string(parts[0]), &folder, types.at(parts[2]),
                    is_remembered ? std::optional(slots_++) : std::nullopt});
  return rules_.back();
}

void Rules::find_first_tokens() {
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (Rule& rule : rules_) {
      const Needed before = rule.first;
      for (const Rule::Alternative& alternative : rule.alternatives) {
        unite(rule.first, alternative.extends ? std::set<int>() : first_of(alternative));
      }
      has_grown = has_grown || rule.first != before;
    }
  }
}

// Only a remembered rule bounds the depth and the cost of nesting.
void Rules::require_no_cycle(const Rule& rule, std::vector<const Rule*>& path,
                             std::set<const Rule*>& cleared) const {
  if (rule.slot || cleared.contains(&rule)) {
    return;
  }
  path.push_back(&rule);
  for (const Rule::Alternative& alternative : rule.alternatives) {
    for (const Rule* called : alternative.calls) {
      if (std::ranges::count(path, called) > 0) {
        alternative.line.fail(fmt::format(
            "{} leads back to itself. Use \"self\", or make it remembered.", called->name));
      }
      require_no_cycle(*called, path, cleared);
    }
  }
  path.pop_back();
  cleared.insert(&rule);
}

std::string Rules::part(std::size_t index, std::size_t parts) const {
  std::string declarations;
  std::string functions;
  for (std::size_t number = 0; number < rules_.size(); ++number) {
    const Rule& rule = rules_[number];
    declarations +=
        fmt::format("Read<{}> {}(Parse& parse, const Token* at);\n", rule.type, rule.function());
    functions += number * parts / rules_.size() == index ? function_of(rule) : "";
  }
  const std::string_view entry =
      "Match expression_at(Parse& parse, const Token* at) {\n  return "
      "rules::common_expression(parse, at);\n}\n";
  return fmt::format(
      "#include \"language/grammar/compiled.hpp\"\n\nnamespace nowline::language {{\nnamespace "
      "rules {{\n{}\n{}}}\n{}}}\n",
      declarations, functions, index == 0 ? entry : "");
}

}  // namespace nowline::compiler
