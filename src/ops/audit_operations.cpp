#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "audit/record.hpp"
#include "audit/replay.hpp"
#include "ops/handlers.hpp"
#include "ops/policy_settings.hpp"
#include "text/text.hpp"

namespace nowline::ops::handlers {

audit::StoredRecord record_named(Request& request) {
  const std::string id(request.text("id"));
  auto records =
      id.empty() ? std::vector<audit::StoredRecord>() : request.service.store.records({.id = id});
  if (records.empty()) {
    throw Error(ErrorCode::not_found, "There is no audit record " + text::quoted(id) +
                                          ". Give the same --data-dir or --store as made it.");
  }
  return std::move(records.front());
}

void adopt_context(Request& request, const Json& record) {
  request.context = TimeContext(parse_instant(record.at("as_of").get<std::string>()),
                                Zone::parse(record.at("time_zone").get<std::string>()));
  request.policy = {.calendars = request.policy.calendars, .terms = request.policy.terms};
  apply_policy(request.policy, record.at("policy"));
}

Reading reading_of(Request& request, std::string_view field, std::string_view text) {
  const Resolution resolution = nowline::resolve(text, request.context, request.policy);
  if (!resolution.reading) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("The {} {} is not one range of dates. {}", field, text::quoted(text),
                            resolution.reason));
  }
  return *resolution.reading;
}

Result audit(Request& request) {
  constexpr std::int64_t largest_page = 1000;
  const std::int64_t limit = request.fields.value("limit", std::int64_t{50});
  if (limit < 1 || limit > largest_page) {
    throw Error(ErrorCode::invalid_request,
                "The limit must be from 1 to 1000. For more, pass a reply's `next` as `before`.");
  }
  if (request.has("verdict") && std::ranges::find(audit::verdict_names, request.text("verdict")) ==
                                    audit::verdict_names.end()) {
    throw Error(ErrorCode::invalid_request, fmt::format("{} is not a verdict. They are: {}.",
                                                        text::quoted(request.text("verdict")),
                                                        fmt::join(audit::verdict_names, ", ")));
  }

  const auto records = request.service.store.records(
      {.id = std::string(request.text("id")),
       .verdict = std::string(request.text("verdict")),
       .model = std::string(request.text("model")),
       .conversation = std::string(request.text("conversation")),
       .time = request.has("period")
                   ? reading_of(request, "period", request.text("period")).instants
                   : InstantRange(),
       .before = request.has("before") ? std::optional(request.fields["before"].get<std::int64_t>())
                                       : std::nullopt,
       .limit = static_cast<int>(limit)});
  Result result{{{"records", Json::array()},
                 {"next", std::ssize(records) == limit ? Json(records.back().sequence) : Json()}}};
  for (const audit::StoredRecord& record : records) {
    result.fields["records"].push_back(parse_json(record.json));
  }
  return result;
}

Result replay(Request& request) {
  const Json record = parse_json(record_named(request).json);
  adopt_context(request, record);
  Json replayed = audit::replay(record, request.context, request.policy);
  const bool differs = !replayed.at("same").get<bool>();
  return {std::move(replayed), differs};
}

Result traffic(Request& request) {
  constexpr std::int64_t count = 48;
  const InstantRange period =
      reading_of(request, "period",
                 request.has("period") ? request.text("period") : "past 24 hours")
          .instants;
  if (!period.from) {
    throw Error(ErrorCode::invalid_request, "The period needs a start.");
  }
  // Counts are kept by the minute, so a bucket is a whole number of them.
  const Instant from = std::chrono::floor<std::chrono::minutes>(*period.from);
  const auto length =
      std::max(period.until.value_or(request.context.as_of()), from) - from + Instant::duration(1);
  const auto step = std::chrono::ceil<std::chrono::minutes>(length / count + Instant::duration(1));

  Json buckets = Json::array();
  const std::vector<audit::Counts> counts =
      request.service.store.counts(from, step, (length - Instant::duration(1)) / step + 1);
  for (const auto& [requests, flagged, input_tokens, cached_tokens] : counts) {
    buckets.push_back({{"from", format_instant(from + step * std::ssize(buckets))},
                       {"requests", requests},
                       {"flagged", flagged},
                       {"input_tokens", input_tokens},
                       {"cached_tokens", cached_tokens}});
  }
  return {{{"buckets", std::move(buckets)}}};
}

Result timeline(Request& request) {
  constexpr int most_turns = 100;
  const Json record = parse_json(record_named(request).json);
  adopt_context(request, record);
  std::vector<conversation::Entry> entries =
      request.service.store.ancestors(record.at("earlier_turn"), most_turns);
  std::ranges::reverse(entries);
  entries.push_back({.note = record.at("note"), .as_of = request.context.as_of()});

  Json turns = Json::array();
  for (const conversation::Entry& entry : entries) {
    turns.push_back({{"at", request.context.zone().at(entry.as_of).iso()}, {"note", entry.note}});
  }
  return {{{"turns", std::move(turns)}}};
}

}  // namespace nowline::ops::handlers
