#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "discourse/fact.hpp"
#include "json/view.hpp"
#include "nowline/context.hpp"
#include "nowline/policy.hpp"
#include "nowline/resolution.hpp"
#include "timeline/call.hpp"
#include "timeline/rule.hpp"

// The times in a tool call, and in one record of a result.
namespace nowline::timeline {

using discourse::Key;
using discourse::Name;
using discourse::Names;

using discourse::whole_day;

/// "15:00", from the seconds since midnight.
std::string clock_spelled(int second);

/// Where a value stands in a call's arguments.
struct Place {
  /// Some bytes of its text. If that has escapes, they stand where the whole does.
  Place part(Span within) const;

  std::string path;
  std::string text;
  Span bytes;
};

/// An argument that stands for a time, or several that do together.
struct Value {
  using End = discourse::End;
  enum class Form {
    field,
    /// A bound in SQL.
    query,
    /// A date amid other words, or in a file's name.
    embedded,
  };

  /// Only if it has a day and a clock. `own` is the zone of one that names none.
  std::optional<Instant> instant(const Zone& own) const;
  bool is_in_query() const { return form == Form::query; }
  static Value of(Instant instant, const Zone& zone);

  Place place;
  /// If the time of day is an argument of its own.
  std::optional<Place> clock_place;
  /// As written.
  std::optional<DateRange> days;
  std::optional<int> clock;
  /// The day by which a time with none is put into another zone.
  Date implied_day;
  /// Of "09:00-10:00".
  std::optional<int> last_clock;
  std::optional<Zone> zone;
  /// A Unix time's unit, in milliseconds.
  int unix_unit = 0;
  /// The one that its name or schema asks for, if either says.
  int due_unit = 0;
  /// If it is written as so many of this unit from now, in milliseconds.
  int delay_unit = 0;
  bool is_impossible = false;
  Key key;
  /// Equal for the values that may belong together.
  std::string parent;
  End end = End::neither;
  /// Whether the range leaves it out, if anything says.
  std::optional<bool> is_exclusive;
  Form form = Form::field;
  /// It spells out both ends of its days.
  bool is_interval = false;
  /// The place among the values of its range's other end.
  std::optional<std::size_t> partner;
};

struct Length {
  Place place;
  std::chrono::milliseconds length{};
  /// In milliseconds. 0 if it is spelled with its unit.
  int unit = 0;
};

/// A cron line, an RFC 5545 rule, or a word such as "weekly".
struct Repeat {
  Place place;
  /// At least one.
  std::vector<Rule> readings;
};

/// A value that is no time.
struct Leaf {
  Place place;
  Key key;
};

struct Fields {
  /// The one value that is a moment or begins a stretch. Null if there are none or several.
  const Value* start() const;
  /// How long that lasts, by its other end or by a length.
  std::optional<std::chrono::milliseconds> extent(const Zone& own) const;
  bool has_leaf(std::string_view text) const;
  /// About how much memory they take.
  std::size_t bytes() const;

  std::vector<Value> values;
  std::vector<Length> lengths;
  std::vector<Leaf> leaves;
  /// They were too many to read them all.
  bool is_cut = false;
};

struct Arguments : Fields {
  bool writes() const;
  bool looks_up() const { return tool.has(Name::looks_up) && !tool.has(Name::removes); }
  bool empty() const {
    return values.empty() && lengths.empty() && rules.empty() && searches.empty();
  }

  /// What the tool's name says that it does.
  Names tool;
  std::string name;
  std::vector<Repeat> rules;
  /// Words to search for.
  std::vector<Place> searches;
  /// One that is named for the whole call.
  std::optional<Zone> zone;
  /// Its schema has an argument for a repeat.
  bool may_repeat = false;
  /// It adds up or changes all that its range holds, so a wider one gives another result.
  bool is_exact = false;
};

Arguments arguments_of(const Call& call, const TimeContext& context, const Policy& policy);

/// Of an object, without those in it that are records of their own, or of a row of values, or of
/// one. `name` is what it is listed under, and `day` that of a time which has none.
Fields fields_of(JsonValue record, std::string_view name, std::optional<Date> day,
                 const TimeContext& context, const Policy& policy);

/// Whether a record's field is a part of it, as "start": {"dateTime": …} is.
bool is_part_of_record(JsonValue field);

}  // namespace nowline::timeline
