#pragma once

#include "audit/replay.hpp"
#include "ops/operation.hpp"

namespace nowline::ops {

/// Throws Error if there is none.
audit::Record record_named(const std::string& id, const Context& context);
/// A record is read as of when it was made, and by the policy of that time.
void adopt(const audit::Record& record, Context& context);

struct Audit {
  static constexpr About about{"audit", "List audit records, newest first",
                               "nowline audit --verdict model_error --period \"past 7 "
                               "days\"\nnowline audit --json --limit 0 > audit.jsonl"};
  json::IfAny<std::string> id;
  std::optional<audit::Verdict> verdict;
  json::IfAny<std::string> model;
  json::IfAny<std::string> conversation;
  std::optional<std::string> period;
  std::optional<std::int64_t> limit;
  std::optional<std::int64_t> before;
  json::IfAny<std::string> profile;
  NOWLINE_PARAMETERS((id, "Only this record"),
                     (verdict,
                      "ok, time_missing, stale_prompt, stale_memory, model_error, passed_through, "
                      "upstream_failed or unanswered"),
                     (model, "Only this model"), (conversation, "Only this x-nowline-conversation"),
                     (period, "Only as-ofs within this expression, such as \"since yesterday\""),
                     (limit, "The most records [50]"),
                     (before, "Go on from where a reply's `next` says"),
                     (profile, "Only this profile"))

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

struct Traffic {
  static constexpr About about{"traffic", "Count requests, findings and cached tokens over time",
                               "nowline traffic --period \"past 7 days\""};
  std::optional<std::string> period;
  json::IfAny<std::string> profile;
  NOWLINE_PARAMETERS((period, "The time to cover [past 24 hours]"), (profile, "Only this profile"))

  struct Bucket : audit::Counts {
    static constexpr std::string_view type_name = "Bucket";
    Instant from;
    NOWLINE_FIELDS_AFTER(audit::Counts, from)
  };
  struct Result {
    std::vector<Bucket> buckets;
    NOWLINE_FIELDS(buckets)
  };
  Result run(Context& context) const;
};

}  // namespace nowline::ops
