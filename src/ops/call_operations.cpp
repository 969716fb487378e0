#include <algorithm>

#include <fmt/format.h>

#include "memory/recall.hpp"
#include "ops/call.hpp"
#include "ops/handlers.hpp"
#include "text/text.hpp"

namespace nowline::ops::handlers {
namespace {

DateRange range_of(Request& request) {
  const Json& given = request.fields["range"];
  if (given.is_string()) {
    return reading_of(request, "range", request.text("range")).range;
  }
  const auto end = [&given](const char* key) {
    const Json date = given.value(key, Json());
    return date.is_null() ? std::nullopt : std::optional(Date::parse(to_plain_text(date)));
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
    record = parse_json(stored->json);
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

}  // namespace nowline::ops::handlers
