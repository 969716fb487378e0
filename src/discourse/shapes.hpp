#pragma once

#include "discourse/fact.hpp"
#include "language/shapes.hpp"

namespace nowline::shapes {

enum class Origin { now, frame, mention, unknown };
std::string_view name_of(Origin origin);

/// What a mention's words count from.
struct CountsFrom {
  static constexpr std::string_view type_name = "CountsFrom";
  Origin origin = Origin::now;
  /// Of the turn, the frame or the earlier mention.
  std::optional<Date> date;
  /// The earlier mention's place among the mentions.
  std::optional<std::size_t> mention;
  NOWLINE_FIELDS(origin, date, mention)
};

struct Fact : Mention {
  static constexpr std::string_view type_name = "Fact";
  std::size_t message = 0;
  discourse::Frame frame = discourse::Frame::live;
  discourse::Role role = discourse::Role::window;
  /// Missing if its words name their own date.
  std::optional<CountsFrom> counts_from;
  std::optional<Prefer> direction;
  std::optional<bool> accepted;
  /// Why a note has no line for it.
  std::optional<discourse::Omission> no_line;
  NOWLINE_FIELDS_AFTER(Mention, message, frame, role, counts_from, direction, accepted, no_line)
};

/// `said` is the day of its turn.
Fact of(const discourse::Fact& fact, Date said, const Zone& zone);
std::optional<CountsFrom> counts_from(const discourse::Fact& fact, Date said, const Zone& zone);

/// All that reading its words again takes.
struct Footing {
  static constexpr std::string_view type_name = "Footing";
  Prefer direction = Prefer::none;
  discourse::Strength strength = discourse::Strength::weak;
  discourse::Link link = discourse::Link::none;
  std::optional<Reading> earlier;
  std::optional<Instant> written_at;
  NOWLINE_FIELDS(direction, strength, link, earlier, written_at)

  static Footing of(const discourse::Footing& footing, const Zone& zone);
  discourse::Footing value() const;
};

}  // namespace nowline::shapes

namespace nowline {

template <>
struct json::As<shapes::Origin> : ByName<shapes::Origin::unknown> {};
template <>
struct json::As<Prefer> : ByName<Prefer::future> {};
template <>
struct json::As<discourse::Frame> : ByName<discourse::Frame::inert> {};
template <>
struct json::As<discourse::Role> : ByName<discourse::Role::topic> {};
template <>
struct json::As<discourse::Omission> : ByName<discourse::Omission::not_needed> {};
template <>
struct json::As<discourse::Strength> : ByName<discourse::Strength::firm> {};
template <>
struct json::As<discourse::Link> : ByName<discourse::Link::unknown> {};

}  // namespace nowline
