#include "conversation/keys.hpp"
#include "ops/records.hpp"

namespace nowline::ops {
namespace {

// TOML's escapes are JSON's, but for this one.
std::string toml_string(std::string_view text) {
  std::string quoted = json_string(text);
  std::erase(quoted, '\x7f');
  return quoted;
}

// One for each turn of the person's, oldest first, as far back as the text was kept.
std::vector<audit::Record> turns_up_to(const audit::Record& record, const Context& context) {
  std::vector<audit::Record> turns = {record};
  const auto asked = [](const audit::Record& one) {
    return std::pair(one.asked_at.value_or(one.as_of), one.question);
  };
  for (const conversation::Entry& entry : turns_before(record, context)) {
    const auto stored = context.service.store.records({.id = request_of(entry)});
    audit::Record earlier =
        stored.empty() ? audit::Record() : audit::Record::read(stored.front().json);
    if (earlier.question.value_or("").empty()) {
      break;
    }
    if (asked(earlier) != asked(turns.back())) {
      turns.push_back(std::move(earlier));
    }
  }
  std::ranges::reverse(turns);
  return turns;
}

}  // namespace

Scenario::Result Scenario::run(Context& context) const {
  const audit::Record record = record_named(id, context);
  adopt(record, context);
  if (record.question.value_or("").empty()) {
    throw Error(ErrorCode::not_found,
                "The record's question was not kept, so it cannot be asked again. Start the "
                "gateway with --keep-text.");
  }

  std::string text = fmt::format(
      "# Run it with: nowline probe --only-own --scenarios FILE\nversion = "
      "1\n\n[[scenarios]]\nname = {}\nzones = [{}]\n",
      toml_string("record " + record.id), toml_string(context.zone().name()));
  const bool was_retried = !record.retried_findings.empty();
  std::map<std::string, std::string> tools;
  for (const audit::Call& call : was_retried ? record.retried_calls : record.calls) {
    tools.emplace(call.name, call.schema);
  }
  for (const auto& [name, schema] : tools) {
    text += schema.empty() ? ""
                           : fmt::format("\n[[scenarios.tools]]\nname = {}\nschema = {}\n",
                                         toml_string(name), toml_string(schema));
  }

  const std::string_view language = Language::of({}, record.question.value_or("")).tag;
  for (const audit::Record& turn : turns_up_to(record, context)) {
    text += fmt::format("\n[[scenarios.turns]]\nat = \"{}\"\n{} = {}\nsound = true\n",
                        context.zone().at(turn.asked_at.value_or(turn.as_of)).iso(), language,
                        toml_string(turn.question.value_or("")));
  }
  // An application makes its own calls, and only its words can show that it had the right day.
  for (const shapes::Finding& finding :
       was_retried ? static_cast<const std::vector<shapes::Finding>&>(record.retried_findings)
                   : record.findings) {
    if (const DateRange days = finding.expected.value_or(DateRange());
        !finding.tool.empty() && days.start && days.end) {
      return {id, text + fmt::format("dates = \"{}{}\"\n", days.start->iso(),
                                     days.is_one_day() ? "" : " to " + days.end->iso())};
    }
  }
  return {id, text};
}

}  // namespace nowline::ops
