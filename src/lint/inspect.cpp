#include "lint/inspect.hpp"

#include "audit/record.hpp"
#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::lint {
namespace {

// A record keeps no variables, and of the request only what was found in it.
Report inspect_record(const audit::Record& record) {
  Report report;
  report.begin({Check::refreshed, Check::prompt, Check::memory, Check::guard, Check::cache});
  if (!record.gave_time) {
    report.add(faults::time_missing, {"note"});
    report.add(faults::no_guard, {"note"});
  }
  if (record.stale_today_in_prompt) {
    report.add(faults::stale_prompt, {"stale_today_in_prompt", *record.stale_today_in_prompt});
  }
  if (record.stale_today_in_memory) {
    report.add(faults::stale_memory, {"stale_today_in_memory", *record.stale_today_in_memory});
  }
  if (record.clock_in_prompt) {
    report.add(faults::clock_time, {"clock_in_prompt"});
  }
  return report;
}

}  // namespace

Diagnosis inspect(std::string_view input, Inspection& inspection) {
  const JsonDocument document(input);
  const JsonValue root = document.root();
  if (!root && text::trim(text::without_byte_order_mark(input)).starts_with('{')) {
    throw Error(ErrorCode::invalid_request,
                "The input begins as JSON, but is not one whole JSON object.");
  }
  if (!root || root["app"]) {
    return inspect_dify(input, inspection).of_kind("dify");
  }

  inspection.context = {
      root["as_of"].is_string() ? parse_instant(root["as_of"].text()) : inspection.context.as_of(),
      root["time_zone"].is_string() ? Zone::parse(root["time_zone"].text())
                                    : inspection.context.zone()};
  if (root["verdict"]) {
    return inspect_record(audit::Record::read(input)).of_kind("record");
  }
  const bool is_run = root["request"] || root["variables"] || root["steps"];
  return inspect_run(root, inspection).of_kind(is_run ? "run" : "request");
}

}  // namespace nowline::lint
