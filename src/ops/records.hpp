#pragma once

#include "audit/replay.hpp"
#include "audit/selection.hpp"
#include "ops/operation.hpp"

namespace nowline::ops {

/// Throws Error if there is none.
audit::Record record_named(const std::string& id, const Context& context);
/// A record is read as of when it was made, and by the policy of that time.
void adopt(const audit::Record& record, Context& context);

/// Newest first.
std::vector<conversation::Entry> turns_before(const audit::Record& record, const Context& context);

/// What picks requests out of the audit.
struct Filters {
  std::optional<json::Choice<audit::verdicts>> verdict;
  std::optional<json::Choice<audit::states>> state;
  json::IfAny<std::string> model;
  json::IfAny<std::string> conversation;
  std::optional<std::string> period;
  json::IfAny<std::string> profile;
  json::IfAny<std::string> search;
  json::IfAny<std::string> tool;
  json::IfAny<std::string> code;
  NOWLINE_PARAMETERS(
      (verdict,
       "ok, time_missing, stale_prompt, stale_memory, model_error, passed_through, "
       "upstream_failed or unanswered"),
      (state,
       "ok, mended, flagged, withheld, partial, unchecked, stale_prompt, time_missing, "
       "passed_through, unread, upstream_failed or unanswered"),
      (model, "Only this model"), (conversation, "Only this x-nowline-conversation"),
      (period, "Only as-ofs within this expression, such as \"since yesterday\""),
      (profile, "Only this profile"),
      (search, "A part of an id, model, conversation or expression"),
      (tool, "Only those with a finding in a call of this tool, or - for the text"),
      (code, "Only those with a finding of this code"))

  audit::Selection selection(const Context& context) const;
};

struct Audit : Filters {
  static constexpr About about{"audit", "List audit records, newest first",
                               "nowline audit --verdict model_error --period \"past 7 "
                               "days\"\nnowline audit --json --limit 0 > audit.jsonl"};
  json::IfAny<std::string> id;
  std::optional<std::int64_t> limit;
  std::optional<std::int64_t> before;
  json::IfAny<std::string> language;
  NOWLINE_PARAMETERS((id, "Only this record"), (Filters), (limit, "The most records [50]"),
                     (before, "Go on from where a reply's `next` says"),
                     (language, "Of the findings' messages: en or zh [en]"))

  struct Result {
    std::vector<audit::Record> records;
    json::OrNull<std::int64_t> next;
    NOWLINE_FIELDS(records, next)
  };
  Result run(Context& context) const;
};

struct Replay {
  static constexpr About about{"replay", "Resolve an audit record again under its own as-of",
                               "nowline replay ID"};
  std::string id;
  NOWLINE_PARAMETERS((id, "From x-nowline-id or nowline audit"))

  audit::Replayed run(Context& context) const;
};

struct Timeline {
  static constexpr About about{"timeline",
                               "Show the turns that led to an audit record, with their notes",
                               "nowline timeline ID"};
  std::string id;
  NOWLINE_PARAMETERS((id, "From x-nowline-id or nowline audit"))

  struct Turn {
    static constexpr std::string_view type_name = "Turn";
    shapes::ZonedTime at;
    std::string note;
    NOWLINE_FIELDS(at, note)
  };
  struct Result {
    std::string id;
    std::vector<Turn> turns;
    NOWLINE_FIELDS(id, turns)
  };
  Result run(Context& context) const;
};

struct Scenario {
  static constexpr About about{"scenario", "Write an audit record as a scenario for the probe",
                               "nowline scenario ID > fault.toml"};
  std::string id;
  NOWLINE_PARAMETERS((id, "From x-nowline-id or nowline audit"))

  struct Result {
    std::string id;
    /// TOML.
    std::string text;
    NOWLINE_FIELDS(id, text)
  };
  Result run(Context& context) const;
};

}  // namespace nowline::ops
