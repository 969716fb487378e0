#include <algorithm>

#include <fmt/format.h>

#include "audit/replay.hpp"
#include "memory/recall.hpp"
#include "ops/call.hpp"
#include "ops/handlers.hpp"
#include "ops/policy_settings.hpp"
#include "time/text.hpp"

namespace nowline::ops::handlers {
namespace {

// A record is read as of when it was made, and by the policy of that time.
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

DateRange range_of(Request& request) {
  const Json& given = request.fields["range"];
  if (given.is_string()) {
    return reading_of(request, "range", request.text("range")).range;
  }
  const auto end = [&given](const char* key) {
    const Json date = given.value(key, Json());
    return date.is_null() ? std::nullopt
                          : std::optional(Date::parse(date.is_string() ? date.get<std::string>()
                                                                       : to_text(date)));
  };
  const DateRange range{end("start"), end("end")};
  if ((!range.start && !range.end) || (range.start && range.end && *range.end < *range.start)) {
    throw Error(
        ErrorCode::invalid_request,
        R"(The range needs a start that is not after its end, as in {"start": "2026-03-23", "end": "2026-03-29"}.)");
  }
  return range;
}

// The entry that prepare stored, now that the answer which tells its turn from others is known.
std::vector<conversation::Entry> answered_entries(Request& request,
                                                  const std::string& pending_turn) {
  std::string key;
  for (std::size_t digit = 0; digit + 1 < pending_turn.size(); digit += 2) {
    key += static_cast<char>(std::stoi(pending_turn.substr(digit, 2), nullptr, 16));
  }
  std::vector<conversation::Entry> entries = request.service.store.newest(key, 64);
  std::erase_if(entries, [&](const conversation::Entry& entry) {
    return entry.as_of != request.context.as_of();
  });
  entries.resize(std::min<std::size_t>(entries.size(), 1));
  const conversation::Answer answer{.text = std::string(request.text("text"))};
  for (conversation::Entry& entry : entries) {
    entry.key = conversation::TurnKeys::Place::decode(key).key(&answer);
  }
  return entries;
}

}  // namespace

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

Result prepare(Request& request) {
  const auto& protocol = conversation::Protocol::named(
      request.has("protocol") ? request.text("protocol") : "openai-chat");
  Call call(request.service, {.protocol = &protocol,
                              .body = std::string(request.document("body")),
                              .context = request.context,
                              .received_at = request.received_at,
                              .policy = request.policy,
                              .purpose = CallRequest::Purpose::prepare_only,
                              .conversation = std::string(request.text("conversation")),
                              .collection = std::string(request.text("collection"))});
  try {
    const store::Batch batch = call.close(0);
    request.service.store.write({&batch, 1});
  } catch (const Error& error) {
    call.add_failure(error.what());
  }

  Result result{.fields = {{"id", call.record().id}, {"note", call.record().note}},
                .document_name = "body",
                .document = call.body()};
  if (!call.beta().empty()) {
    result.fields["headers"]["anthropic-beta"] = call.beta();
  }
  if (!call.record().failures.empty()) {
    result.fields["failures"] = call.record().failures;
  }
  return result;
}

Result check(Request& request) {
  std::optional<audit::StoredRecord> stored;
  Json record = Json::object();
  if (request.has("id")) {
    stored = record_named(request);
    record = Json::parse(stored->json);
    adopt_context(request, record);
  }

  Expectation expectation =
      request.has("question")
          ? Expectation::of_question(request.text("question"), request.context, request.policy)
          : audit::expectation_of(record);
  if (request.has("range")) {
    expectation.windows = {range_of(request)};
    expectation.strict = true;
  }
  CheckResult checked =
      check_answer(request.text("text"), expectation, request.context, request.policy);
  if (const Json name = request.fields.value("conversation", record.value("conversation", Json()));
      name.is_string()) {
    if (auto repeated = memory::repeated_conclusion(
            request.text("text"), request.service.variables.get(name.get<std::string>()),
            request.context, request.policy)) {
      checked.findings.push_back(*std::move(repeated));
    }
  }

  if (stored && record.contains("pending_turn")) {
    audit::complete(*stored, checked);
    const store::Batch batch{.entries = answered_entries(request, record["pending_turn"]),
                             .used_at = request.received_at,
                             .records = {*stored}};
    request.service.store.write({&batch, 1});
  }

  Result result{{{"ok", checked.ok()}}, !checked.ok()};
  audit::add_result(result.fields, checked);
  result.fields["windows"] = Json::array();
  for (const DateRange& window : expectation.windows) {
    result.fields["windows"].push_back(to_json(window));
  }
  return result;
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
    result.fields["records"].push_back(Json::parse(record.json));
  }
  return result;
}

Result replay(Request& request) {
  const Json record = Json::parse(record_named(request).json);
  adopt_context(request, record);
  Json replayed = audit::replay(record, request.context, request.policy);
  const bool differs = !replayed.at("same").get<bool>();
  return {std::move(replayed), differs};
}

}  // namespace nowline::ops::handlers
