#include "memory/remember.hpp"

#include <algorithm>
#include <optional>

#include <nlohmann/json.hpp>

#include "check/claims.hpp"
#include "check/stated.hpp"
#include "language/language.hpp"
#include "nowline/error.hpp"
#include "prompt/placeholders.hpp"
#include "text/sentences.hpp"
#include "text/text.hpp"

namespace nowline::memory {
namespace {

constexpr std::size_t most_values = 100;
constexpr std::size_t longest_key = 100;
constexpr std::size_t longest_value = 16384;

// Words for a range that stay right beside an updated_at.
std::string relative_words(const DateRange& range, const Wording& wording,
                           const TimeContext& context, const Policy& policy) {
  if (!range.start || !range.end) {
    return wording.say("that_period");
  }
  const int days = *range.start - context.today();
  if (range.is_one_day() && std::abs(days) > 1) {
    return wording.say(days < 0 ? "days_ago" : "days_ahead", std::abs(days));
  }
  for (const std::string& phrase : wording.list("near_periods")) {
    if (const auto reading = resolve(phrase, context, policy).reading;
        reading && reading->range == range) {
      return phrase;
    }
  }
  const bool ends_now = *range.end == context.today() || *range.end == context.today() - 1;
  return ends_now ? wording.say("past_days", *range.end - *range.start + 1)
                  : wording.say("that_period");
}

// The clause that makes a claim, with the space after it.
Span statement_of(std::string_view text, const check::Claim& claim) {
  const std::string_view clause = text::clause_around(text, claim.bytes.begin, claim.bytes.end);
  const auto end = static_cast<std::size_t>(clause.end() - text.begin());
  return {static_cast<std::size_t>(text::trim(clause).begin() - text.begin()),
          std::min(text.find_first_not_of(' ', end), text.size())};
}

std::vector<Objection> objections_to_text(const std::string& key, std::string_view text,
                                          const TimeContext& context, const Policy& policy) {
  const Wording& wording = Language::of({}, text).wording();
  const std::vector<Mention> mentions = scan(text, context, policy);
  const std::vector<check::Claim> claims = check::claims_of_now(text, mentions, context);

  std::vector<Objection> objections;
  std::string suggestion;
  std::size_t copied = 0;
  const auto reword = [&](Span bytes, const std::string& words) {
    suggestion.append(text, copied, bytes.begin - std::min(copied, bytes.begin)).append(words);
    copied = std::max(copied, bytes.end);
  };
  for (const Mention& mention : mentions) {
    if (const auto claim = std::ranges::find(claims, &mention, &check::Claim::stated);
        claim != claims.end()) {
      objections.push_back({"states_today", key, mention.text, mention.span,
                            "It says what today is, which a later turn would take as fact."});
      reword(statement_of(text, *claim), "");
    } else if ((key == conclusion_key || key == range_key) && check::states_a_date(mention) &&
               mention.bytes.begin >= copied) {
      objections.push_back({"concrete_date", key, mention.text, mention.span,
                            "It holds a concrete date. Use relative words here, and keep a date "
                            "that is a fact in a lasting key."});
      // "On March 21" becomes "yesterday", with no "on".
      const std::string_view before = text.substr(0, mention.bytes.begin);
      const bool after_preposition = before.ends_with(" on ") || before.ends_with(" in ");
      reword({mention.bytes.begin - (after_preposition ? 3 : 0), mention.bytes.end},
             relative_words(check::ranges_of(mention).front(), wording, context, policy));
    }
  }

  suggestion.append(text, copied);
  for (Objection& objection : objections) {
    objection.suggestion = text::trim(suggestion);
  }
  return objections;
}

Objection to_whole(std::string_view code, const std::string& key, const Json& value,
                   std::string message) {
  const std::string text = to_plain_text(value);
  return {code, key, text, {0, text::length(text)}, std::move(message)};
}

std::ptrdiff_t sentences_in(std::string_view text) {
  return std::ranges::count_if(text::sentences_of(text), [](std::string_view sentence) {
    return text::length(text::trim(sentence)) > 2;
  });
}

std::optional<Objection> objection_to_minimal(const std::string& key, const Json& value,
                                              const IntentRules& intents,
                                              const TimeContext& context, const Policy& policy) {
  if (!value.is_string()) {
    return to_whole("invalid_value", key, value, "It must be a string.");
  }
  const auto& text = value.get_ref<const std::string&>();
  if (key == intent_key && !is_intent(text, intents)) {
    return to_whole("invalid_value", key, value,
                    "It must be data_review, product_recommend, relative_time, none, or an intent "
                    "of the settings.");
  }
  if (key == conclusion_key && sentences_in(text) > 3) {
    return to_whole("invalid_value", key, value, "A conclusion has one to three sentences.");
  }
  if (key == range_key && !text.empty() && !resolve(text, context, policy).reading) {
    return to_whole("invalid_value", key, value,
                    "It must be one relative range, such as \"past 7 days\" or 近7天.");
  }
  return std::nullopt;
}

Json anchored(Json value, const TimeContext& context, const Policy& policy) {
  if (value.is_string()) {
    return anchor(value.get_ref<const std::string&>(), context, policy).text;
  }
  if (value.is_structured()) {
    for (Json& inner : value) {
      inner = anchored(std::move(inner), context, policy);
    }
  }
  return value;
}

}  // namespace

std::vector<Objection> time_objections(const std::string& key, const Json& value,
                                       const TimeContext& context, const Policy& policy) {
  // Inside a value, a bare "date" is that of the thing described.
  const std::string name = key.substr(key.rfind('.') + 1);
  const bool describes = name != key && (name == "date" || name == "time" || name == "day" ||
                                         name == "month" || name == "year");
  if (!describes && (prompt::clock_value_of(name) != prompt::ClockValue::none ||
                     Language::all_lists().is(name, "names_now"))) {
    return {to_whole("clock_field", key, value,
                     "It is a clock field, and the current time is never stored. Leave it out: "
                     "each turn's note gives the time.")};
  }
  if (value.is_string()) {
    return objections_to_text(key, value.get_ref<const std::string&>(), context, policy);
  }

  std::vector<Objection> objections;
  if (value.is_structured()) {
    for (const auto& inner : value.items()) {
      std::ranges::move(time_objections(key + '.' + inner.key(), inner.value(), context, policy),
                        std::back_inserter(objections));
    }
  }
  return objections;
}

Admitted admit(const Json& values, const Lifetimes& lifetimes, const IntentRules& intents,
               const TimeContext& context, const Policy& policy) {
  Admitted admitted;
  for (const auto& [key, value] : values.get_ref<const Json::object_t&>()) {
    if (values.size() > most_values || key.empty() || key.size() > longest_key ||
        to_text(value).size() > longest_value) {
      throw Error(ErrorCode::limit_exceeded,
                  "One call stores up to 100 values of 16 KB, with keys of 1 to 100 bytes.");
    }
    const bool minimal = key == intent_key || key == conclusion_key || key == range_key;
    const auto known = lifetimes.find(key);
    const Lifetime lifetime = known != lifetimes.end() ? known->second : Lifetime();

    std::vector<Objection> objections = time_objections(key, value, context, policy);
    if (key == "updated_at") {
      objections = {
          to_whole("clock_field", key, value, "nowline sets it for each value. Leave it out.")};
    } else if (objections.empty() && !minimal && known == lifetimes.end()) {
      objections = {to_whole(
          "unknown_key", key, value,
          R"(It needs a lifetime: "day", "lasting" or a duration. Give one in `lifetimes`, or in the settings' [lifetimes] table.)")};
    } else if (const auto objection =
                   objections.empty() && minimal
                       ? objection_to_minimal(key, value, intents, context, policy)
                       : std::nullopt) {
      objections = {*objection};
    }
    std::ranges::move(objections, std::back_inserter(admitted.objections));

    const bool outlives_day = !minimal && lifetime.kind != Lifetime::Kind::day;
    admitted.variables.push_back({key,
                                  to_text(outlives_day ? anchored(value, context, policy) : value),
                                  lifetime, context.as_of()});
  }
  if (!admitted.objections.empty()) {
    admitted.variables.clear();
  }
  return admitted;
}

}  // namespace nowline::memory
