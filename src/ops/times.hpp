#pragma once

#include "language/shapes.hpp"
#include "ops/operation.hpp"

namespace nowline::ops {

struct Version {
  static constexpr About about{"version", "Print the versions of nowline and of its zone database",
                               "nowline version"};
  NOWLINE_PARAMETERS()

  struct Result {
    std::string_view version;
    std::string_view tzdata;
    /// "system" if that is newer than the one that nowline has, else "built_in".
    std::string_view tzdata_from;
    NOWLINE_FIELDS(version, tzdata, tzdata_from)
  };
  Result run(Context& context) const;
};

struct Now {
  static constexpr About about{"now", "Show the time context", "nowline now --tz Asia/Shanghai"};
  NOWLINE_PARAMETERS()

  struct Result {
    std::string local_time;
    std::string_view weekday;
    std::string utc_offset;
    bool is_dst = false;
    NOWLINE_FIELDS(local_time, weekday, utc_offset, is_dst)
  };
  Result run(Context& context) const;
};

struct Resolve {
  static constexpr About about{"resolve", "Turn one expression into dates",
                               "nowline resolve \"last quarter\"\nnowline resolve 本周 --now "
                               "2026-03-22T16:30:00Z --tz Asia/Shanghai"};
  std::string text;
  NOWLINE_PARAMETERS((text, "A time expression, in any language that is read"))

  shapes::Resolution run(Context& context) const;
};

struct Scan {
  static constexpr About about{"scan", "Find the time expressions in a text",
                               "nowline scan \"Ship it next Friday, 下周一复盘\""};
  std::string text;
  NOWLINE_PARAMETERS((text, "Any text"))

  struct Result {
    json::Made<shapes::Mention> mentions;
    NOWLINE_FIELDS(mentions)
  };
  /// The result takes the text.
  Result run(Context& context);
};

struct Anchor {
  static constexpr About about{"anchor",
                               "Write dates beside relative words, before a text is stored",
                               "nowline anchor \"I moved yesterday\" --now 2023-05-08T12:00:00Z"};
  std::string text;
  NOWLINE_PARAMETERS((text, "Any text, said at the as-of"))

  struct Result {
    std::string text;
    std::vector<shapes::Mention> unanchored;
    NOWLINE_FIELDS(text, unanchored)
  };
  Result run(Context& context) const;
};

struct WallTime {
  static constexpr std::string_view type_name = "LocalTime";
  shapes::ZoneName time_zone;
  shapes::ZonedTime datetime;
  std::string_view weekday;
  std::string utc_offset;
  bool is_dst = false;
  NOWLINE_FIELDS(time_zone, datetime, weekday, utc_offset, is_dst)

  static WallTime of(Instant instant, const Zone& zone);
};

struct Convert {
  static constexpr About about{
      "convert", "Move a time to another zone",
      "nowline convert \"tomorrow at 9am\" --from Europe/Paris --to Asia/Tokyo"};
  std::string text;
  std::string to;
  std::optional<std::string> from;
  NOWLINE_PARAMETERS((text, "An expression with a time of day"), (to, "The zone to convert to"),
                     (from, "The zone that the time is in, if not the context's"))

  struct Result : shapes::Resolution {
    std::optional<WallTime> source;
    std::optional<WallTime> target;
    std::optional<std::string> offset_change;
    NOWLINE_FIELDS_AFTER(shapes::Resolution, source, target, offset_change)
    std::chrono::seconds shift{};
  };
  Result run(Context& context) const;
};

struct Between {
  static constexpr About about{"between",
                               "Count the days, business days and time between two expressions",
                               "nowline between today \"the end of the quarter\" --locale en-US"};
  std::string from;
  std::string to;
  NOWLINE_PARAMETERS((from, "Where to count from"), (to, "Where to count to"))

  struct Result {
    Status status = Status::resolved;
    shapes::Resolution from;
    shapes::Resolution to;
    std::optional<std::string> reason;
    std::optional<int> days;
    std::optional<json::OrNull<int>> business_days;
    json::IfAny<std::string> business_days_reason;
    std::optional<std::int64_t> seconds;
    std::optional<std::string> duration;
    NOWLINE_FIELDS(status, from, to, reason, days, business_days, business_days_reason, seconds,
                   duration)
  };
  Result run(Context& context) const;
};

struct Stamp {
  static constexpr About about{"stamp", "Add the as-of and zone to a tool's arguments",
                               R"(nowline stamp '{"query": "refunds"}')"};
  json::Object arguments;
  NOWLINE_PARAMETERS((arguments, "A JSON object"))

  struct Result {
    json::Object arguments;
    std::optional<json::Map<json::Any>> replaced;
    NOWLINE_FIELDS(arguments, replaced)
  };
  Result run(Context& context) const;
};

struct Boundaries {
  static constexpr About about{"boundaries", "List the instants of a year that are worth testing",
                               "nowline boundaries --tz America/New_York --year 2026"};
  std::optional<std::int64_t> year;
  NOWLINE_PARAMETERS((year, "The year [this one]"))

  struct Boundary {
    static constexpr std::string_view type_name = "Boundary";
    std::string name;
    shapes::ZonedTime at;
    Date local_date;
    std::string_view weekday;
    NOWLINE_FIELDS(name, at, local_date, weekday)
  };
  struct Result {
    std::vector<Boundary> boundaries;
    NOWLINE_FIELDS(boundaries)
  };
  Result run(Context& context) const;
};

}  // namespace nowline::ops
