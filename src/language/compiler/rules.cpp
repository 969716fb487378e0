#include "language/compiler/rules.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "language/grammar/limits.hpp"
#include "text/text.hpp"

namespace nowline::compiler {
namespace {

Needed first_of(const Rule::Alternative& alternative, std::size_t language) {
  Needed first = alternative.first;
  for (const Rule* rule : alternative.first_rules) {
    unite(first, rule->first[language]);
  }
  return first;
}

std::string has_any(std::string_view tags, const Needed& needed) {
  return needed ? fmt::format("{}.has_any(among<{}>)", tags, fmt::join(*needed, ", ")) : "true";
}

// Rules that languages share would otherwise be tried on the tokens of them all. `needs` has
// those of each language in which the test is made.
std::string test_by_language(std::string_view tags, const std::map<std::size_t, Needed>& needs,
                             const std::string& name, std::string& tables) {
  const Needed one = needs.empty() ? Needed() : needs.begin()->second;
  if (std::ranges::all_of(needs, [&one](const auto& other) { return other.second == one; })) {
    return has_any(tags, one);
  }
  std::string rows;
  for (std::size_t language = 0; language <= needs.rbegin()->first; ++language) {
    const Needed own = needs.contains(language) ? needs.at(language) : Needed();
    rows += own ? fmt::format("{{among<{}>}}, ", fmt::join(*own, ", ")) : "{{}, true}, ";
  }
  tables += fmt::format("static constexpr Needed {}[] = {{{}}};\n", name, rows);
  return fmt::format("{}[parse.language].admits({})", name, tags);
}

}  // namespace

// The cheap tests that spare most alternatives from being tried.
std::string Rules::may_begin(const Rule::Alternative& alternative, const std::string& name,
                             std::string& tables) const {
  std::map<std::size_t, Needed> firsts;
  std::array<std::map<std::size_t, Needed>, 2> others;
  for (std::size_t language = 0; language < languages_.size(); ++language) {
    if (!is_in_force(alternative, language)) {
      continue;
    }
    const Needed& first = firsts[language] = first_of(alternative, language);
    std::vector<std::set<int>> needs = tags_for(alternative.needs, language);
    std::erase_if(needs, [&first](const std::set<int>& one) {
      return first && std::ranges::includes(one, *first);
    });
    for (std::size_t rank = 0; rank < others.size(); ++rank) {
      others.at(rank)[language] = rank < needs.size() ? needs[rank] : Needed();
    }
  }
  const std::string_view own = alternative.extends ? "best.end->word->tags" : "own";
  const std::string_view ahead = alternative.extends ? "parse.tags_from(best.end)" : "ahead";
  const std::string first = test_by_language(own, firsts, name + "_first", tables);
  const std::string rarest = test_by_language(ahead, others[0], name + "_rarest", tables);
  return fmt::format("{} && {} && {}", rarest, first,
                     test_by_language(ahead, others[1], name + "_next", tables));
}

std::string Rules::function_of(const Rule& rule) const {
  std::string before;
  std::map<std::uint32_t, std::string> seeds;
  std::map<std::uint32_t, std::string> extensions;
  for (const Rule::Alternative& one : rule.alternatives) {
    const std::string name = fmt::format("{}_{}", rule.function(), &one - rule.alternatives.data());
    before += fmt::format(
        "#line {} \"{}\"\nstatic Read<{}> {}(Parse& parse, const Token* start{}) {{ {} }}\n",
        one.line.number, one.line.file, rule.type, name,
        one.extends ? fmt::format(", const Read<{}>& self", rule.type) : "", one.body);
    (one.extends ? extensions : seeds)[one.folder->bit] +=
        fmt::format("    if ({}) if (const auto one = {}(parse, at{})) keep_longer({}, one);\n",
                    may_begin(one, name, before), name, one.extends ? ", best" : "",
                    one.extends ? "grown" : "best");
  }
  const auto by_folder = [](const std::map<std::uint32_t, std::string>& tries) {
    std::string code;
    for (const auto& [bit, own] : tries) {
      code += fmt::format("  if (parse.folders & {}U) {{\n{}  }}\n", bit, own);
    }
    return code;
  };
  const std::string growth = fmt::format(
      "  for (int steps = 0; best && steps < 16; ++steps) {{\n  Read<{}> grown;\n{}  if (!grown || "
      "grown.end <= best.end) break;\n  best = grown;\n  }}\n",
      rule.type, by_folder(extensions));
  return fmt::format(
      "{0}Read<{1}> {2}_longest(Parse& parse, const Token* at) {{\n  const Tags& own = "
      "at->word->tags;\n  const Tags& ahead = parse.tags_from(at);\n  Read<{1}> best;\n{3}{4}  "
      "return best;\n}}\n\n",
      before, rule.type, rule.function(), by_folder(seeds), extensions.empty() ? "" : growth);
}

Rules::Rules(const std::vector<Folder>& folders, Words& words) {
  for (const Folder& folder : folders) {
    if (folder.in_force != 0) {
      languages_.push_back(&folder);
    }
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
  find_needed_tokens();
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
  if (is_remembered && slots_ == language::most_remembered) {
    line.fail("too many rules are remembered");
  }
  rules_.push_back({std::string(parts[0]), &folder, types.at(parts[2]),
                    is_remembered ? std::optional(slots_++) : std::nullopt});
  return rules_.back();
}

void Rules::find_first_tokens() {
  for (Rule& rule : rules_) {
    rule.first.assign(languages_.size(), std::set<int>());
  }
  for (std::size_t language = 0; language < languages_.size(); ++language) {
    for (bool has_grown = true; std::exchange(has_grown, false);) {
      for (Rule& rule : rules_) {
        const Needed before = rule.first[language];
        for (const Rule::Alternative& one : rule.alternatives) {
          if (!one.extends && is_in_force(one, language)) {
            unite(rule.first[language], first_of(one, language));
          }
        }
        has_grown = has_grown || rule.first[language] != before;
      }
    }
  }
}

// What each round finds is true, and the next can look one rule deeper.
void Rules::find_needed_tokens() {
  constexpr int rounds = 6;
  for (Rule& rule : rules_) {
    rule.needed = rule.first;
  }
  for (std::size_t language = 0; language < languages_.size(); ++language) {
    for (int round = 0; round < rounds; ++round) {
      for (Rule& rule : rules_) {
        Needed all = std::set<int>();
        for (const Rule::Alternative& one : rule.alternatives) {
          if (!one.extends && is_in_force(one, language)) {
            unite(all, rarest_of(one.needs, language));
          }
        }
        rule.needed[language] = std::move(all);
      }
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
    std::map<std::size_t, Needed> firsts;
    std::map<std::size_t, Needed> others;
    for (std::size_t language = 0; language < languages_.size(); ++language) {
      if ((languages_[language]->in_force & rule.folder->bit) != 0) {
        const Needed& needed = rule.needed[language];
        firsts[language] = rule.first[language];
        others[language] = needed == rule.first[language] ? Needed() : needed;
      }
    }
    std::string test =
        test_by_language("at->word->tags", firsts, rule.function() + "_first", declarations);
    test += " && " + test_by_language("parse.tags_from(at)", others, rule.function() + "_rarest",
                                      declarations);
    declarations += fmt::format(
        "Read<{0}> {1}_longest(Parse& parse, const Token* at);\n"
        "static inline Read<{0}> {1}(Parse& parse, const Token* at) {{ return {2} ? {3} : "
        "Read<{0}>(); }}\n",
        rule.type, rule.function(), test,
        rule.slot ? fmt::format("parse.remembered({}, at, {}_longest)", *rule.slot, rule.function())
                  : rule.function() + "_longest(parse, at)");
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
