#include "audit/record.hpp"

#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "check/stated.hpp"

namespace nowline::audit {
namespace {

constexpr int format_version = 1;
// A pasted table could otherwise make a record larger than the request.
constexpr std::size_t most_listed = 100;

// A day, or an ISO 8601 interval of days.
std::string iso(const DateRange& range) {
  const auto end = [](const std::optional<Date>& date) { return date ? date->iso() : ".."; };
  return range.is_one_day() ? end(range.start) : end(range.start) + '/' + end(range.end);
}

Json ranges_json(const std::vector<DateRange>& ranges) {
  Json json = Json::array();
  for (const DateRange& range : ranges) {
    json.push_back(nowline::to_json(range));
  }
  return json;
}

std::vector<DateRange> ranges_from(const Json& record, const char* key) {
  const auto end = [](const Json& date) {
    return date.is_null() ? std::nullopt : std::optional(Date::parse(date.get<std::string>()));
  };
  std::vector<DateRange> ranges;
  for (const Json& range : record.value(key, Json::array())) {
    ranges.push_back({end(range.at("start")), end(range.at("end"))});
  }
  return ranges;
}

Json expressions_json(const std::vector<Mention>& mentions, const Zone& zone) {
  Json json = Json::array();
  for (std::size_t index = 0; index < std::min(mentions.size(), most_listed); ++index) {
    Json expression = nowline::to_json(mentions[index], zone);
    if (mentions[index].needs_neighbours) {
      expression["needs_neighbours"] = true;
    }
    json.push_back(std::move(expression));
  }
  return json;
}

Json text_or_null(const std::string& text) {
  return text.empty() ? Json() : Json(text);
}

Json number_or_null(const std::optional<std::int64_t>& number) {
  return number ? Json(*number) : Json();
}

std::string_view name_of(Verdict verdict) {
  return verdict_names.at(static_cast<std::size_t>(verdict));
}

}  // namespace

Verdict Record::verdict() const {
  if (passed_through || !time_given) {
    return passed_through ? Verdict::passed_through : Verdict::time_missing;
  }
  if (!stale_in_prompt.empty()) {
    return Verdict::stale_prompt;
  }
  if (result.ok()) {
    return Verdict::ok;
  }
  return stale_in_memory.empty() ? Verdict::model_error : Verdict::stale_memory;
}

std::string_view Record::check_status() const {
  if (!checked) {
    return "skipped";
  }
  return result.ok() ? "ok" : "flagged";
}

StoredRecord Record::stored() const {
  Json json = object_for(32);
  // Appended directly: each key is new, and looking for it first would cost more than the rest.
  const auto add = [&fields = json.get_ref<Json::object_t&>()](const char* key, Json value) {
    fields.emplace_back(key, std::move(value));
  };
  add("version", format_version);
  add("id", id);
  add("as_of", format_instant(context.as_of()));
  add("time_zone", context.zone().name());
  add("local_date", context.today().iso());
  add("verdict", name_of(verdict()));
  add("check", check_status());
  add("protocol", protocol);
  add("model", model);
  add("conversation", text_or_null(conversation));
  add("streamed", streamed);
  add("status", status == 0 ? Json() : Json(status));
  add("policy", policy);
  add("note", note);
  add("expressions", expressions_json(expressions, context.zone()));
  add("windows", ranges_json(expectation.windows));
  add("clock_in_prompt", clock_in_prompt);
  add("stale_today_in_prompt", text_or_null(stale_in_prompt));
  add("stale_today_in_memory", text_or_null(stale_in_memory));
  add("earlier_turn", earlier_turn);
  add_result(json, result);
  add("input_tokens", number_or_null(input_tokens));
  add("cached_tokens", number_or_null(cached_tokens));
  add("output_tokens", number_or_null(output_tokens));

  if (time_given && asked_at != context.as_of()) {
    add("asked_at", format_instant(asked_at));
  }
  if (!retried_findings.empty()) {
    add("retried_findings", to_json(retried_findings));
  }
  if (!retrieved.empty()) {
    add("retrieved", retrieved);
  }
  if (!failures.empty()) {
    add("failures", failures);
  }
  if (question) {
    add("question", *question);
    add("answer", answer.value_or(""));
  }
  if (!pending_turn.empty()) {
    add("pending_turn", pending_turn);
    add("mentioned", ranges_json(expectation.mentioned));
    add("supplied", ranges_json(expectation.supplied));
  }
  return {id,
          received_at,
          context.as_of(),
          std::string(name_of(verdict())),
          model,
          conversation,
          to_text(json),
          0,
          {1, result.ok() ? 0 : 1, input_tokens.value_or(0), cached_tokens.value_or(0)}};
}

std::string new_id(Instant received_at) {
  thread_local std::mt19937_64 random = [] {
    std::random_device device;
    std::seed_seq seed{device(), device(), device(), device()};
    return std::mt19937_64(seed);
  }();
  return fmt::format("{}{:012x}", id_prefix(received_at), random() >> 16U);
}

std::string id_prefix(Instant received_at) {
  return fmt::format("{:012x}", std::max<std::int64_t>(received_at.time_since_epoch().count(), 0));
}

std::string message_of(const Finding& finding, const Wording& wording) {
  return wording.say(
      nowline::name_of(finding.code), fmt::arg("text", finding.text),
      fmt::arg("expected", finding.expected ? wording.range(*finding.expected) : ""));
}

Json to_json(const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (std::size_t index = 0; index < std::min(findings.size(), most_listed); ++index) {
    const Finding& finding = findings[index];
    Json json = {{"code", nowline::name_of(finding.code)},
                 {"text", finding.text},
                 {"span", nowline::to_json(finding.span)},
                 {"message", message_of(finding, Language::usual().wording())},
                 {"found", finding.found ? nowline::to_json(*finding.found) : Json()},
                 {"expected", finding.expected ? nowline::to_json(*finding.expected) : Json()}};
    if (!finding.tool.empty()) {
      json["tool"] = finding.tool;
    }
    list.push_back(std::move(json));
  }
  return list;
}

void add_result(Json& json, const CheckResult& result) {
  Json dates = Json::array();
  for (const Mention& mention : result.dates) {
    dates.push_back(iso(check::ranges_of(mention).front()));
  }
  Json unexpected = Json::array();
  for (const Finding& finding : result.findings) {
    if (finding.found && finding.code != FindingCode::wrong_weekday) {
      unexpected.push_back(iso(*finding.found));
    }
  }
  json["dates"] = std::move(dates);
  json["unexpected"] = std::move(unexpected);
  json["findings"] = to_json(result.findings);
}

Expectation expectation_of(const Json& record) {
  return {ranges_from(record, "windows"), ranges_from(record, "mentioned"),
          ranges_from(record, "supplied")};
}

void complete(StoredRecord& record, const CheckResult& result) {
  Json json = parse_json(record.json);
  if (record.verdict == name_of(Verdict::ok) || record.verdict == name_of(Verdict::model_error) ||
      record.verdict == name_of(Verdict::stale_memory)) {
    const Verdict fault =
        json["stale_today_in_memory"].is_string() ? Verdict::stale_memory : Verdict::model_error;
    record.verdict = name_of(result.ok() ? Verdict::ok : fault);
  }
  record.counts.flagged = !result.ok() && json["check"] != "flagged" ? 1 : 0;
  json["verdict"] = record.verdict;
  json["check"] = result.ok() ? "ok" : "flagged";
  add_result(json, result);
  record.json = to_text(json);
}

}  // namespace nowline::audit
