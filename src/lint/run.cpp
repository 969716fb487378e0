#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "check/claims.hpp"
#include "check/prompt_time.hpp"
#include "conversation/protocols/protocol.hpp"
#include "lint/inspect.hpp"
#include "lint/lint.hpp"
#include "memory/remember.hpp"
#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::lint {
namespace {

using conversation::Protocol;

class RequestInspector {
 public:
  RequestInspector(const Inspection& inspection, Report& report)
      : inspection_(inspection), report_(report) {}

  void inspect(JsonValue body) {
    const auto conversation = Protocol::of_body(body).read_request(body, conversation::Job::answer);
    if (conversation.turns.empty()) {
      throw Error(ErrorCode::invalid_request,
                  "The input has no user message. Give a request body, a run with `request` or "
                  "`variables`, an audit record or a Dify export.");
    }
    report_.begin({Check::refreshed, Check::prompt, Check::memory, Check::guard, Check::cache});

    for (const JsonValue string : conversation.system) {
      read_system(string.text());
    }
    // The messages between two answers count as one turn.
    std::vector<std::string_view> texts;
    for (std::size_t number = 0; const conversation::Turn& turn : conversation.turns) {
      std::ranges::copy(turn.texts(true), std::back_inserter(texts));
      if (const bool newest = &turn == &conversation.turns.back(); newest || turn.answer) {
        read_turn(turn, fmt::format("{}", fmt::join(std::exchange(texts, {}), "\n\n")), ++number,
                  newest);
      }
    }

    if (!inspection_.gateway && !time_given_) {
      report_.add(newest_claim_ ? faults::time_not_refreshed : faults::time_missing,
                  newest_claim_.value_or(Place{"request"}));
    }
    if (!inspection_.gateway && !guarded_) {
      report_.add(faults::no_guard, {"system"});
    }
  }

 private:
  // Gives the false claims. With `current`, a true one gives the model its time.
  std::vector<Place> read_claims(std::string_view text, const std::string& path, bool current) {
    const std::vector<Mention> mentions = scan(text, inspection_.context, inspection_.policy);
    std::vector<Place> stale;
    for (const check::Claim& claim : check::claims_of_now(text, mentions, inspection_.context)) {
      const Place place{path, claim.stated->text, claim.stated->span};
      time_given_ = time_given_ || (current && claim.is_true());
      newest_claim_ = current ? place : newest_claim_;
      if (!claim.is_true()) {
        stale.push_back(place);
      }
    }
    guarded_ = guarded_ || (current && has_guard(text));
    return stale;
  }

  void read_system(std::string_view text) {
    const std::vector<Mention> mentions = scan(text, inspection_.context, inspection_.policy);
    const check::PromptTime found =
        check::time_in_prompt(text, mentions, inspection_.context, inspection_.policy);
    for (const Place& place : read_claims(text, "system", true)) {
      if (!found.stale_today.empty()) {  // The UTC date is allowed there.
        report_.add(faults::stale_prompt, place);
      }
    }
    for (const Span bytes : found.clock_bytes) {
      const std::string clock(text.substr(bytes.begin, bytes.end - bytes.begin));
      const std::size_t begin = text::length(text.substr(0, bytes.begin));
      report_.add(faults::clock_time, {"system", clock, Span{begin, begin + text::length(clock)}});
    }
  }

  void read_turn(const conversation::Turn& turn, const std::string& said, std::size_t number,
                 bool newest) {
    const std::string path = fmt::format("turn {}", number);
    const std::size_t note = said.rfind("<time_note>");
    if (note != std::string::npos) {
      // The newest note gives the time, and an older one keeps its turn beside its own date.
      time_given_ = false;
      read_claims(std::string_view(said).substr(note), path, true);
      if (!newest) {
        return;
      }
    }

    // A date on the last line is put forward as now. One further up came with pasted history.
    const std::size_t last_line =
        text::length(std::string_view(said).substr(0, said.rfind('\n') + 1));
    for (const Place& place : read_claims(std::string_view(said).substr(0, note), path, newest)) {
      report_.add(
          newest && place.span->begin >= last_line ? faults::stale_prompt : faults::stale_memory,
          place);
    }
    for (const Place& place :
         read_claims(turn.answer ? turn.answer->spoken() : "", path + ", answer", false)) {
      report_.add(faults::stale_memory, place);
    }
  }

  const Inspection& inspection_;
  Report& report_;
  bool time_given_ = false;
  bool guarded_ = false;
  std::optional<Place> newest_claim_;
};

// Gives whether every value has an updated_at, its own as `recall` gives it or one for them all.
bool inspect_values(JsonValue values, const std::string& path, const Fault& clock_field,
                    const Inspection& inspection, Report& report) {
  const bool all_dated = !values["updated_at"].is_missing();
  bool dated = true;
  for (const JsonValue held : values) {
    const bool has_own = held["updated_at"] && !held["value"].is_missing();
    dated = dated && (has_own || all_dated);
    for (const auto& objection :
         memory::time_objections(std::string(held.key()), tree_of(has_own ? held["value"] : held),
                                 inspection.context, inspection.policy)) {
      report.add(objection.code == "clock_field" ? clock_field : faults::time_written,
                 {path + '.' + objection.key, objection.text, objection.span});
    }
  }
  return dated;
}

}  // namespace

Report inspect_run(JsonValue run, const Inspection& inspection) {
  Report report;
  const JsonValue variables = run["variables"];
  const JsonValue steps = run["steps"];
  if ((variables && !variables.is_object()) || (steps && !steps.is_array())) {
    throw Error(
        ErrorCode::invalid_request,
        R"(A run's `variables` are an object, and its `steps` a list of {"name", "writes": {…}}.)");
  }

  if (run["request"] || run["messages"] || (!variables && !steps)) {
    RequestInspector(inspection, report).inspect(run["request"] ? run["request"] : run);
  }
  for (int index = 0; const JsonValue step : steps) {
    report.begin({Check::writes});
    inspect_values(step["writes"].is_object() ? step["writes"] : JsonValue(),
                   fmt::format("steps[{}].writes", index++), faults::time_written, inspection,
                   report);
  }
  if (variables) {
    report.begin({Check::writes, Check::variables});
    if (!inspect_values(variables, "variables", faults::clock_field, inspection, report)) {
      report.add(faults::no_updated_at, {"variables"});
    }
  }
  return report;
}

}  // namespace nowline::lint
