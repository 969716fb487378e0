#pragma once

#include "ops/records.hpp"

// Sums over the audit.
namespace nowline::ops {

struct Traffic : Filters {
  static constexpr About about{"traffic", "Count requests, findings and cached tokens over time",
                               "nowline traffic --period \"past 7 days\""};
  bool all = false;
  NOWLINE_PARAMETERS((Filters),
                     (all, "With no period, cover all that is kept, and not the past 24 hours"))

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

struct Conversations : Filters {
  static constexpr About about{"conversations", "List the conversations in the audit, newest first",
                               "nowline conversations --period today"};
  std::optional<std::int64_t> limit;
  NOWLINE_PARAMETERS((Filters), (limit, "The most conversations [100]"))

  struct Conversation {
    static constexpr std::string_view type_name = "Conversation";
    /// Its x-nowline-conversation or, if it has none, the id of its first request.
    std::string id;
    bool named = false;
    json::IfAny<std::string> profile;
    // Of its newest request.
    std::string last_request;
    Instant as_of;
    shapes::ZoneName time_zone;
    std::string model;
    std::int64_t requests = 0;
    /// Those with a finding in either attempt.
    std::int64_t flagged = 0;
    NOWLINE_FIELDS(id, named, profile, last_request, as_of, time_zone, model, requests, flagged)
  };
  struct Result {
    std::vector<Conversation> conversations;
    /// Of those that are not listed too.
    std::size_t count = 0;
    NOWLINE_FIELDS(conversations, count)
  };
  Result run(Context& context) const;
};

struct Stops : Filters {
  static constexpr About about{"stops",
                               "Count the replies that retry or block would stop, by tool and code",
                               "nowline stops --period \"past 7 days\""};
  NOWLINE_PARAMETERS((Filters))

  /// Of first attempts. What the check did about them is in the last three.
  struct Count {
    static constexpr std::string_view type_name = "StopCount";
    std::string name;
    std::int64_t stopped = 0;
    std::int64_t mended = 0;
    std::int64_t withheld = 0;
    std::int64_t delivered = 0;
    NOWLINE_FIELDS(name, stopped, mended, withheld, delivered)
  };
  /// With the name "-", the answers' text.
  struct Tool : Count {
    static constexpr std::string_view type_name = "StoppedTool";
    /// The checked replies that called it.
    std::int64_t checked = 0;
    std::vector<Count> codes;
    NOWLINE_FIELDS_AFTER(Count, checked, codes)
  };
  struct Result {
    std::vector<Tool> tools;
    std::int64_t unchecked = 0;
    NOWLINE_FIELDS(tools, unchecked)
  };
  Result run(Context& context) const;
};

}  // namespace nowline::ops
