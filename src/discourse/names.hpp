#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "discourse/flags.hpp"

// What the words of an identifier say: a tool's name, an argument's, a column's. Programmers use
// the same few whatever their users speak. They are in data/language's identifiers.names files.
namespace nowline::discourse {

// clang-format off
#define NOWLINE_NAMES(NAME) \
  NAME(looks_up) NAME(writes) NAME(plans) NAME(moves) NAME(removes) NAME(alerts) \
  NAME(totals) NAME(converts) NAME(logs) NAME(grants) NAME(refuses) /* What a tool does */ \
  NAME(time)      /* Its value is one */ \
  NAME(day)       /* Its value is a day, even if it is written with an hour */ \
  NAME(calendar) NAME(clock) NAME(unit) /* Each is no part of a stem */ \
  NAME(start) NAME(end) NAME(stay) NAME(bound) NAME(range) NAME(toward) \
  NAME(opens) NAME(closes) /* A start or an end, in a sentence too */ \
  NAME(exclusive) NAME(inclusive) NAME(zone) NAME(universal) NAME(local) \
  NAME(milliseconds) NAME(seconds) NAME(minutes) NAME(hours) NAME(days) \
  NAME(length) NAME(delay) NAME(repeat) NAME(once) \
  NAME(current) NAME(former) NAME(newest) NAME(birth) NAME(fiscal) \
  NAME(other)     /* Its value is no time, however it looks */ \
  NAME(id) NAME(file) NAME(title) NAME(guest) NAME(query) NAME(search) NAME(limit) NAME(more) \
  NAME(field) NAME(value) /* Of a pair that names an argument and gives it */ \
  NAME(agenda) NAME(busy) NAME(vacant) NAME(cancelled)

#define NOWLINE_ENUMERATOR(name) name,
enum class Name : std::uint8_t { NOWLINE_NAMES(NOWLINE_ENUMERATOR) };
#undef NOWLINE_ENUMERATOR
// clang-format on

using Names = Flags<Name>;

/// The words of a name such as dueAt, start_time_ms or 创建时间.
struct Key {
  Names all;
  /// Of its last word but for a unit.
  Names head;
  /// In lower case, without the words for a date or a time: what start_date and start_time share.
  std::string stem;
};

/// Also for a short description.
Key key_named(std::string_view name);

}  // namespace nowline::discourse
