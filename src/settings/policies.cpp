#include "settings/policies.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "json/codec.hpp"
#include "nowline/error.hpp"
#include "settings/values.hpp"
#include "text/place.hpp"
#include "text/text.hpp"

namespace nowline {
namespace {

// `field` gives the number from a policy, constant or not.
PolicySetting number(std::string_view key, std::string_view help, int least, int most, auto field) {
  return {key, help,
          [=](Policy& policy, std::string_view value) {
            field(policy) = number_from(value, least, most);
          },
          [=](const Policy& policy) { return std::to_string(field(policy)); }};
}

PolicySetting window(std::string_view key, std::string_view help, int VagueWindows::* days) {
  return number(key, help, 1, 3660, [days](auto& policy) -> auto& { return policy.vague.*days; });
}

}  // namespace

const std::vector<PolicySetting>& policy_settings() {
  static const std::vector<PolicySetting> settings = {
      {"locale", "The user's language and region, such as en-GB or zh-CN",
       [](Policy& policy, std::string_view value) { policy.locale = Locale::parse(value); },
       [](const Policy& policy) { return policy.locale.tag(); }},
      {"week_start", "The week's first day [monday]",
       [](Policy& policy, std::string_view value) {
         policy.week_start =
             Weekday(1 + one_of(value, {"monday", "tuesday", "wednesday", "thursday", "friday",
                                        "saturday", "sunday"}));
       },
       [](const Policy& policy) { return text::lower(name_of(policy.week_start)); }},
      {"prefer", "Which \"Friday\" or \"March 5\" is meant: past, future or none [none]",
       [](Policy& policy, std::string_view value) {
         policy.prefer = Prefer(one_of(value, {"none", "past", "future"}));
       },
       [](const Policy& policy) {
         return std::array{"none", "past", "future"}.at(static_cast<std::size_t>(policy.prefer));
       }},
      {"strict", "Call a result ambiguous if it needs any convention but week_start",
       [](Policy& policy, std::string_view value) { policy.strict = on_or_off(value); },
       [](const Policy& policy) { return policy.strict ? "true" : "false"; }},
      {"region",
       "Whose holidays and business days apply: a country such as DE, or your own [the locale's]",
       [](Policy& policy, std::string_view value) { policy.region = region_named(value); },
       [](const Policy& policy) { return policy.region; }},
      number("nearest_days", "How near a date with no year must be to be the one meant [90]", 0,
             183, [](auto& policy) -> auto& { return policy.nearest_days; }),
      number("fiscal_year_start", "The month in which the fiscal year begins [1]", 1, 12,
             [](auto& policy) -> auto& { return policy.fiscal_year_start; }),
      {"fiscal_year_named_by", "Whether FY2026 has its start or its end in 2026 [end]",
       [](Policy& policy, std::string_view value) {
         policy.fiscal_year_named_by_start = one_of(value, {"end", "start"}) == 1;
       },
       [](const Policy& policy) { return policy.fiscal_year_named_by_start ? "start" : "end"; }},
      {"window_end", "The last day of \"the last 7 days\" and 近7天: today or yesterday [today]",
       [](Policy& policy, std::string_view value) {
         policy.windows_end_yesterday = one_of(value, {"today", "yesterday"}) == 1;
       },
       [](const Policy& policy) { return policy.windows_end_yesterday ? "yesterday" : "today"; }},
      {"hemisphere", "Whose seasons are meant: north, south or zone [zone]",
       [](Policy& policy, std::string_view value) {
         policy.hemisphere = Hemisphere(one_of(value, {"zone", "north", "south"}));
       },
       [](const Policy& policy) {
         return std::array{"zone", "north", "south"}.at(
             static_cast<std::size_t>(policy.hemisphere));
       }},
      window("recent_days", "The days that \"recent\" and 最近 cover [30]", &VagueWindows::recent),
      window("latest_days", "The days that \"latest\" and 最新 cover [30]", &VagueWindows::latest),
      window("current_days", "The days that \"current\" and 当前 cover [1]",
             &VagueWindows::current),
      window("upcoming_days", "The days that \"upcoming\" and 即将 cover [14]",
             &VagueWindows::upcoming),
      window("soon_days", "The days that \"soon\" and 快要 cover [14]", &VagueWindows::soon),
  };
  return settings;
}

void add_term(Terms& terms, std::string_view phrase, const Json& meaning) {
  if (meaning.is_string()) {
    terms.add(phrase, meaning.get<std::string>());
    return;
  }
  if (!meaning.contains("start") || !meaning.contains("days") ||
      meaning.size() != 2 + meaning.count("offset")) {
    throw Error(
        ErrorCode::invalid_setting,
        fmt::format("The term {} needs an expression, such as \"2026-06-01 to 2026-06-18\", or a "
                    "cycle with the keys start, days and perhaps offset.",
                    text::quoted(phrase)));
  }
  terms.add_cycle(phrase, Date::parse(to_plain_text(meaning["start"])),
                  number_from(to_plain_text(meaning["days"]), 1, 3660),
                  number_from(to_plain_text(meaning.value("offset", Json(0))), -100, 100));
}

std::string region_named(std::string_view name) {
  return text::upper(name) == "UK" ? "GB" : text::upper(name);
}

std::optional<json::Object> apply_policy(Policy& policy, const json::Object& fields) {
  const JsonDocument document(fields.text);
  std::optional<json::Object> terms;
  for (const JsonValue field : document.root()) {
    const auto setting = std::ranges::find(policy_settings(), field.key(), &PolicySetting::key);
    with_place("In the policy " + text::quoted(field.key()), [&] {
      if (field.key() == "terms" && field.is_object()) {
        json::read(field, terms);
        for (const JsonValue term : field) {
          add_term(policy.terms, term.key(), tree_of(term));
        }
      } else if (setting == policy_settings().end()) {
        throw Error(
            ErrorCode::invalid_setting,
            fmt::format(
                "There is no such policy. The keys are: {}, and the object terms.",
                fmt::join(std::views::transform(policy_settings(), &PolicySetting::key), ", ")));
      } else if (field) {
        setting->apply(policy, field.is_string() ? field.text() : field.raw());
      }
    });
  }
  return terms;
}

json::Object describe(const Policy& policy, const std::optional<json::Object>& terms) {
  static const Policy defaults;
  json::Map<json::Any> fields;
  for (const PolicySetting& setting : policy_settings()) {
    if (const std::string value = setting.read(policy); value != setting.read(defaults)) {
      fields.push_back({std::string(setting.key), {json_string(value)}});
    }
  }
  if (terms) {
    fields.push_back({"terms", {terms->text}});
  }
  return {json::text_of(fields)};
}

}  // namespace nowline
