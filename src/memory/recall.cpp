#include "memory/recall.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "check/stated.hpp"
#include "json/quote.hpp"
#include "json/tree.hpp"
#include "language/words.hpp"
#include "prompt/note.hpp"
#include "text/sentences.hpp"
#include "text/text.hpp"
#include "text/word_table.hpp"

namespace nowline::memory {
namespace {

// It has all of the conclusion's figures, and most of its words. Another figure is fresh data.
bool repeats(std::string_view sentence, const std::vector<std::string>& conclusion) {
  const std::vector<std::string> words = language::words_of(sentence);
  const std::set<std::string_view> said(words.begin(), words.end());
  std::size_t shared = 0;
  bool has_figures = false;
  for (const std::string& word : conclusion) {
    const bool is_figure = text::is_digit(word.front());
    if (is_figure && !said.contains(word)) {
      return false;
    }
    has_figures = has_figures || is_figure;
    shared += said.count(word);
  }
  return conclusion.size() >= 3 && shared * 100 >= conclusion.size() * (has_figures ? 55 : 80);
}

// `own_words` are the conclusion's. Its "yesterday" is part of what is repeated, and dates nothing.
bool names_day(std::string_view answer, Date day, std::string_view own_words,
               const TimeContext& context, const Policy& policy) {
  return std::ranges::any_of(scan(answer, context, policy), [&](const Mention& mention) {
    return !text::holds(text::lower(own_words), text::lower(mention.text)) &&
           std::ranges::any_of(check::ranges_of(mention), [&](const DateRange& range) {
             return range.contains({day, day}) &&
                    (day == context.today() || !range.contains({context.today(), context.today()}));
           });
  });
}

}  // namespace

std::optional<DateRange> range_today(const Variable& variable, const TimeContext& context,
                                     const Policy& policy) {
  const auto reading =
      variable.key == range_key
          ? resolve(parse_json(variable.value).get<std::string>(), context, policy).reading
          : std::nullopt;
  return reading ? std::optional(reading->range) : std::nullopt;
}

std::optional<Aged> aged(const Variable& variable, const TimeContext& context,
                         const Policy& policy) {
  const JsonDocument value(variable.value);
  return variable.lifetime.kind == Lifetime::Kind::lasting && value.value().is_string()
             ? std::optional(age(value.value().text(), variable.updated_at, context, policy))
             : std::nullopt;
}

std::string prompt_block(const std::vector<Variable>& variables, const TimeContext& context,
                         const Policy& policy) {
  std::vector<std::string_view> values;
  std::ranges::transform(variables, std::back_inserter(values), &Variable::value);
  const Wording& wording = Language::of_any(policy.locale, values).wording();
  std::string lines;
  bool any_stale = false;
  for (const Variable& variable : variables) {
    const LocalTime updated = context.zone().at(variable.updated_at);
    const std::string key = prompt::as_data(to_text(variable.key));
    const std::optional<Aged> now = aged(variable, context, policy);
    lines +=
        '\n' +
        wording.say(
            "variable", fmt::arg("key", key.substr(1, key.size() - 2)),
            fmt::arg("updated_at", wording.day(updated.date) + ' ' + updated.clock().substr(0, 5)),
            fmt::arg("value", prompt::as_data(now ? json_string(now->text) : variable.value)));
    if (const auto range = range_today(variable, context, policy)) {
      lines += ' ' + wording.say("range_afresh", wording.range(*range));
    } else if (variable.is_stale(context)) {
      lines += ' ' + wording.say("stale");
      any_stale = true;
    }
  }
  return lines.empty() ? ""
                       : wording.say("recalled") + lines +
                             (any_stale ? '\n' + wording.say("fetch_fresh") : "");
}

std::optional<Finding> repeated_conclusion(std::string_view answer,
                                           const std::vector<Variable>& variables,
                                           const TimeContext& context, const Policy& policy) {
  const auto variable = std::ranges::find(variables, conclusion_key, &Variable::key);
  if (variable == variables.end() || !variable->is_stale(context)) {
    return std::nullopt;
  }
  const auto conclusion = parse_json(variable->value).get<std::string>();
  const Date day = context.zone().at(variable->updated_at).date;
  if (names_day(answer, day, conclusion, context, policy)) {
    return std::nullopt;
  }

  for (const std::string_view concluded : text::sentences_of(conclusion)) {
    const std::vector<std::string> words = language::words_of(concluded);
    for (const std::string_view sentence : text::sentences_of(answer)) {
      if (repeats(sentence, words)) {
        const std::string_view said = text::trim(sentence);
        const std::size_t begin = text::length({answer.begin(), said.begin()});
        return Finding{.code = FindingCode::stale_conclusion,
                       .text = std::string(said),
                       .span = {begin, begin + text::length(said)},
                       .expected = DateRange{day, day},
                       .because = {Ground::Source::clock, context.today().iso()}};
      }
    }
  }
  return std::nullopt;
}

}  // namespace nowline::memory
