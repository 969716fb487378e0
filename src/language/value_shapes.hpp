#pragma once

#include "json/codec.hpp"
#include "nowline/resolution.hpp"
#include "nowline/zone.hpp"

// How the public contract spells times and the other small values.
namespace nowline {
namespace shapes {

/// An instant by a zone's clocks, with its offset.
struct ZonedTime {
  static ZonedTime of(Instant instant, const Zone& zone);
  Date date() const { return Date::parse(text.substr(0, text.find('T'))); }

  std::string text;
  friend bool operator==(const ZonedTime&, const ZonedTime&) = default;
};

/// A record is read even where its zone is unknown.
struct ZoneName {
  std::string text;
};

struct Days {
  static constexpr std::string_view type_name = "DateRange";
  json::OrNull<Date> start;
  json::OrNull<Date> end;
  NOWLINE_FIELDS(start, end)
};

template <class Value>
struct AsText {
  using Wire = std::string;
  static const Wire& to(const Value& value) { return value.text; }
  static Value from(Wire text) { return {std::move(text)}; }
};

}  // namespace shapes

template <>
struct json::As<shapes::ZonedTime> : shapes::AsText<shapes::ZonedTime> {
  static constexpr std::string_view format = "date-time";
};

template <>
struct json::As<shapes::ZoneName> : shapes::AsText<shapes::ZoneName> {
  static constexpr std::string_view format = "time-zone";
};

template <>
struct json::As<Date> {
  using Wire = std::string;
  static constexpr std::string_view format = "date";
  static Wire to(Date date) { return date.iso(); }
  static Date from(const Wire& text) { return Date::parse(text); }
};

template <>
struct json::As<Instant> {
  using Wire = std::string;
  static constexpr std::string_view format = "date-time";
  static Wire to(Instant instant) { return format_instant(instant); }
  static Instant from(const Wire& text) { return parse_instant(text); }
};

template <>
struct json::As<DateRange> {
  using Wire = shapes::Days;
  static Wire to(const DateRange& range) { return {range.start, range.end}; }
  static DateRange from(const Wire& days) { return {days.start, days.end}; }
};

template <>
struct json::As<Span> {
  using Wire = std::vector<std::size_t>;
  static Wire to(Span span) { return {span.begin, span.end}; }
  static Span from(const Wire& ends) { return ends.size() == 2 ? Span{ends[0], ends[1]} : Span(); }
};

template <>
struct json::As<Status> : ByName<Status::invalid> {
  static constexpr std::string_view type_name = "Status";
};

template <>
struct json::As<Kind> : ByName<Kind::recurrence> {
  static constexpr std::string_view type_name = "Kind";
};

template <>
struct json::As<Grain> : ByName<Grain::century> {
  static constexpr std::string_view type_name = "Grain";
};

}  // namespace nowline
