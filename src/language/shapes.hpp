#pragma once

#include "language/value_shapes.hpp"

// Resolutions as the public contract gives them: flat, and by the clocks of one zone.
namespace nowline::shapes {

struct InstantRange {
  static constexpr std::string_view type_name = "InstantRange";
  json::OrNull<ZonedTime> from;
  json::OrNull<ZonedTime> until;
  NOWLINE_FIELDS(from, until)
  friend bool operator==(const InstantRange&, const InstantRange&) = default;
};

struct Reading {
  static constexpr std::string_view type_name = "Reading";
  Kind kind = Kind::date;
  Grain grain = Grain::day;
  DateRange range;
  InstantRange instants;
  NOWLINE_FIELDS(kind, grain, range, instants)
  friend bool operator==(const Reading&, const Reading&) = default;
};

struct Comparison : Reading {
  static constexpr std::string_view type_name = "Comparison";
  std::string basis;
  NOWLINE_FIELDS_AFTER(Reading, basis)
};

struct Meaning {
  Status status = Status::unsupported;
  std::string text;
  std::optional<Kind> kind;
  std::optional<Grain> grain;
  std::optional<DateRange> range;
  std::optional<InstantRange> instants;
  json::IfAny<std::vector<Reading>> candidates;
  json::IfAny<std::vector<ZonedTime>> possible_times;
  std::optional<json::Map<json::Raw<json::Type::number>>> duration;
  json::IfAny<std::vector<Comparison>> comparisons;
  json::IfAny<std::string> rrule;
  json::IfAny<std::string> cron;
  json::IfAny<std::string> rule_zone;
  /// Days, or times with their offsets.
  json::IfAny<std::vector<std::string>> next;
  std::optional<std::string> reason;
  std::vector<std::string> policies;
  NOWLINE_FIELDS(status, text, kind, grain, range, instants, candidates, possible_times, duration,
                 comparisons, rrule, cron, rule_zone, next, reason, policies)

  std::optional<Reading> reading() const {
    return range ? std::optional<Reading>({*kind, *grain, *range, *instants}) : std::nullopt;
  }
};

struct Resolution : Meaning {
  static constexpr std::string_view type_name = "Resolution";
  std::optional<Span> span;
  NOWLINE_FIELDS_AFTER(Meaning, span)
};

struct Mention : Meaning {
  static constexpr std::string_view type_name = "Mention";
  Span span;
  NOWLINE_FIELDS_AFTER(Meaning, span)
};

Reading of(const nowline::Reading& reading, const Zone& zone);
Resolution of(const nowline::Resolution& resolution, const Zone& zone);
std::vector<Mention> of(const std::vector<nowline::Mention>& mentions, const Zone& zone);

}  // namespace nowline::shapes
