#include "check/calls/arguments.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "check/calls/rule.hpp"
#include "check/stated.hpp"
#include "discourse/clocks.hpp"
#include "json/view.hpp"
#include "text/text.hpp"

namespace nowline::check {
namespace {

using discourse::Cue;
using discourse::Cues;
using discourse::Key;

// More are a table of data, and no request.
constexpr std::size_t most_values = 64;
constexpr std::size_t longest_value = 64;
constexpr std::size_t longest_query = std::size_t{16} << 10U;

Value::End end_named(const Key& key) {
  const bool is_start = key.all.has(Cue::start_key);
  if (key.all.has(Cue::end_key)) {
    return is_start ? Value::End::neither : Value::End::end;
  }
  return is_start ? Value::End::start : Value::End::neither;
}

/// A value of the arguments, with what is known of it from outside.
struct Node {
  JsonValue value;
  JsonValue schema;
  std::string path;
  std::string parent;
  Key key;
  std::optional<Zone> zone;
};

class ArgumentReading {
 public:
  ArgumentReading(const Call& call, const TimeContext& context, const Policy& policy)
      : source_(call.arguments), context_(context), policy_(policy) {
    read_.tool = discourse::key_named(call.tool).all;
    read_.name = call.tool;
  }

  Arguments run(JsonValue root, JsonValue schema) {
    read_.zone = zone_in(root, {});
    walk({root, schema});
    join_days_and_clocks();
    join_ends();
    return std::move(read_);
  }

 private:
  Place place_of(const Node& node) const {
    const std::string_view raw = node.value.raw();
    const std::size_t quote = node.value.is_string() ? 1 : 0;
    const auto begin = static_cast<std::size_t>(raw.data() - source_.data());
    return {node.path,
            std::string(node.value.is_string() ? node.value.text() : raw),
            {begin + quote, begin + raw.size() - quote}};
  }

  // The zone beside a value: that of its own stem, as in start_tz, or else one for them all.
  static std::optional<Zone> zone_in(JsonValue object, std::string_view stem) {
    std::optional<Zone> found;
    std::size_t count = 0;
    for (const JsonValue field : object.is_object() ? object : JsonValue()) {
      const Key key =
          field.is_string() && field.text().size() < longest_value && ++count < most_values
              ? discourse::key_named(field.key())
              : Key();
      if (key.all.has(Cue::zone_key) && (key.stem == stem || (key.stem.empty() && !found))) {
        found = Zone::find(field.text());
      }
    }
    return found;
  }

  void walk(const Node& node) {
    if (node.value.is_object()) {
      read_parts(node);
    } else if (!node.value.is_array()) {
      read_leaf(node);
      return;
    }
    std::size_t index = 0;
    for (const JsonValue child : node.value) {
      if (++visited_ > 16 * most_values || read_.values.size() >= most_values) {
        read_.is_cut = true;
        return;
      }
      walk(node.value.is_array() ? element_of(node, child, index++) : field_of(node, child));
    }
  }

  // Two elements of date_range are its ends.
  static Node element_of(const Node& list, JsonValue value, std::size_t index) {
    Node element = list;
    element.value = value;
    element.schema = list.schema["items"];
    element.path = fmt::format("{}[{}]", list.path, index);
    element.parent = element.path;
    if (auto second = list.value.begin(); ++second != list.value.end() &&
                                          ++second == list.value.end() &&
                                          list.key.all.has(Cue::range_key) && !value.is_object()) {
      element.parent = list.path;
      element.key.all.add({index == 0 ? Cue::start_key : Cue::end_key});
    }
    return element;
  }

  static Node field_of(const Node& object, JsonValue value) {
    Node field{value, object.schema["properties"][value.key()],
               fmt::format("{}{}{}", object.path, object.path.empty() ? "" : ".", value.key()),
               object.path, discourse::key_named(value.key())};
    const std::optional<Zone> beside = value.type() > JsonValue::Type::boolean
                                           ? zone_in(object.value, field.key.stem)
                                           : std::nullopt;
    field.zone = beside ? beside : object.zone;
    // "start": {"dateTime": …} is the start.
    if (field.key.stem.empty() && !object.path.empty() &&
        end_named(object.key) != Value::End::neither) {
      field.key.all.add(object.key.all);
      field.key.stem = object.key.stem;
      field.parent = object.parent;
    }
    return field;
  }

  // {"year": 2026, "month": 8, "day": 6, "hour": 18}
  void read_parts(const Node& node) {
    const auto part = [&node](std::string_view name) {
      const JsonValue value = node.value[name];
      return value.is_string() ? text::integer(value.text()) : value.integer();
    };
    const auto [year, month, day, hour] =
        std::tuple(part("year"), part("month"), part("day"), part("hour"));
    Value value{.zone = zone_in(node.value, {}),
                .key = node.key,
                .parent = node.parent,
                .end = end_named(node.key)};
    if (const auto first = year ? Date::find(*year, month.value_or(1), month ? day.value_or(1) : 1)
                                : std::nullopt) {
      value.days = {first, month && day ? first : first->plus_months(month ? 1 : 12) - 1};
    }
    const std::int64_t minute = part("minute").value_or(0);
    const bool has_half =
        node.value["period"] || node.value["ampm"] || node.value["am_pm"] || node.value["meridiem"];
    if (hour && *hour >= 0 && *hour < 24 && minute >= 0 && minute < 60 && !has_half) {
      value.clock = static_cast<int>(*hour * 3600 + minute * 60);
    }
    const auto place = [&](std::string_view name) {
      return place_of(field_of(node, node.value[name]));
    };
    if ((value.days || value.clock) && !node.key.all.has(Cue::birth)) {
      value.place = place(value.days ? (day ? "day" : "year") : "hour");
      value.clock_place = value.days && value.clock ? std::optional(place("hour")) : std::nullopt;
      value.parent = value.days && value.clock ? value.parent : node.path;
      read_.values.push_back(std::move(value));
    }
  }

  void read_leaf(const Node& node) {
    if (node.value.raw().size() > longest_query || node.value.type() < JsonValue::Type::number) {
      return;
    }
    const Place place = place_of(node);
    const std::string_view described = text::prefix(node.schema["description"].text(), 256);
    const Cues told = discourse::gist_of(described).cues;
    const std::string_view format = node.schema["format"].text();
    const bool is_time = node.key.head.has_any({Cue::time_key, Cue::day_key, Cue::start_key,
                                                Cue::end_key, Cue::calendar}) ||
                         format.starts_with("date") || format == "time" || told.has(Cue::calendar);
    const bool is_data = node.key.head.has_any({Cue::other_key, Cue::birth, Cue::title}) ||
                         node.key.all.has(Cue::birth) || told.has(Cue::birth) ||
                         (node.key.head.has(Cue::document) && !is_time);
    if (is_data) {
      return;
    }
    if (Rule::read(place.text)) {
      read_.rules.push_back(place);
    } else if (auto value = read_value(place.text, is_time)) {
      value->place = place;
      value->key = node.key;
      value->parent = node.parent;
      Cues units = node.key.all;
      units.add(told);
      if (units.has(Cue::in_seconds) != units.has(Cue::in_milliseconds)) {
        value->due_unit = units.has(Cue::in_seconds) ? 1000 : 1;
      }
      value->end = end_named(node.key);
      value->is_exclusive = node.key.all.has(Cue::exclusive) ||
                            text::lower(described).find("exclusive") != std::string::npos;
      if (!value->zone && value->clock) {
        // "In UTC", but not "with a UTC offset".
        const bool is_utc =
            node.key.all.has(Cue::universal) ||
            (told.has(Cue::universal) && !told.has_any({Cue::other_key, Cue::here, Cue::zone_key}));
        value->zone = is_utc ? Zone::utc() : node.zone;
      }
      add_ends(*std::move(value));
    } else if (std::vector<Value> bounds = bounds_in(place, context_, policy_); !bounds.empty()) {
      std::ranges::move(bounds, std::back_inserter(read_.values));
    } else if ((node.key.all.has_any({Cue::asker, Cue::looks_up}) ||
                (read_.tool.has(Cue::looks_up) && place.text.find(' ') != std::string::npos)) &&
               !read_.writes() && place.text.size() < 8 * longest_value) {
      read_.searches.push_back(place);
    }
  }

  // "2026-03-01/2026-03-31" is two values.
  void add_ends(Value value) {
    if (value.is_interval) {
      Value last = value;
      value.parent = last.parent = value.place.path;
      value.days->end = value.days->start;
      last.days->start = last.days->end;
      value.end = Value::End::start;
      last.end = Value::End::end;
      read_.values.push_back(std::move(value));
      value = std::move(last);
    }
    read_.values.push_back(std::move(value));
  }

  std::optional<Value> read_value(std::string_view text, bool is_time) const {
    const std::string_view whole = text.substr(
        0, text.find_first_not_of("0123456789") == text.find('.') ? text.find('.') : text.npos);
    const auto number = text::integer(whole);
    // From 2001 to 2065.
    if (number && is_time && (whole.size() == 10 || whole.size() == 13) &&
        (text[0] == '1' || text[0] == '2')) {
      const int unit = whole.size() == 10 ? 1000 : 1;
      const LocalTime time = Zone::utc().at(Instant(Instant::duration(*number * unit)));
      return Value{.days = DateRange{time.date, time.date},
                   .clock = static_cast<int>(time.time_of_day.count()),
                   .zone = Zone::utc(),
                   .unix_unit = unit};
    }
    const bool is_position =
        text.size() == 8 && text.starts_with("00:") && !is_time;  // In a recording.
    const bool may_be_date = number ? is_time && text.size() == 8 : !is_position;
    return may_be_date && text.size() <= longest_value ? value_spelled(text, context_, policy_)
                                                       : std::nullopt;
  }

  void join_days_and_clocks() {
    std::vector<Value>& values = read_.values;
    const auto is_day = [](const Value& value) {
      return value.days && value.days->is_one_day() && !value.clock && !value.is_in_query;
    };
    std::vector<Value> joined;
    for (Value& clock : values) {
      if (clock.days || !clock.clock) {
        continue;
      }
      const auto is_beside = [&](const Value& day) {
        return day.parent == clock.parent && (is_day(day) || day.clock_place);
      };
      auto day = std::ranges::find_if(values, [&](const Value& one) {
        return is_beside(one) && one.key.stem == clock.key.stem;
      });
      // One date serves both start_time and end_time.
      if (day == values.end() && std::ranges::count_if(values, is_beside) == 1) {
        day = std::ranges::find_if(values, is_beside);
      }
      if (day != values.end()) {
        Value both = clock;
        both.clock_place = std::exchange(both.place, day->place);
        both.days = day->days;
        both.key.all.add(day->end == Value::End::neither ? day->key.all : Cues());
        day->clock_place = clock.place;
        clock.clock.reset();
        joined.push_back(std::move(both));
      }
    }
    std::erase_if(values, [](const Value& value) {
      return !value.clock && (value.clock_place || (!value.days && !value.is_impossible));
    });
    std::ranges::move(joined, std::back_inserter(values));
    std::ranges::stable_sort(values, {},
                             [](const Value& value) { return value.place.bytes.begin; });
  }

  void join_ends() {
    std::vector<Value>& values = read_.values;
    // A tool that moves something from one time to another gives no range.
    const bool may_move = read_.tool.has_any({Cue::moves, Cue::asks_time});
    for (std::size_t last = 0; last < values.size(); ++last) {
      for (std::size_t first = 0; first < values.size() && values[last].end == Value::End::end;
           ++first) {
        if (values[first].end == Value::End::start && !values[first].partner &&
            !values[last].partner && !(may_move && values[last].key.all.has(Cue::toward)) &&
            values[first].parent == values[last].parent &&
            values[first].key.all.has(Cue::stay_key) == values[last].key.all.has(Cue::stay_key)) {
          values[first].partner = last;
          values[last].partner = first;
        }
      }
    }
  }

  std::string_view source_;
  const TimeContext& context_;
  const Policy& policy_;
  Arguments read_;
  std::size_t visited_ = 0;
};

}  // namespace

std::optional<Instant> Value::instant(const Zone& own) const {
  if (!days || !clock) {
    return std::nullopt;
  }
  return zone.value_or(own)
      .lookup(days->start.value_or(Date()), std::chrono::seconds(*clock))
      .earlier;
}

bool Arguments::writes() const {
  return tool.has_any({Cue::plans, Cue::moves, Cue::writes}) &&
         !tool.has_any({Cue::looks_up, Cue::removes});
}

std::optional<Value> value_spelled(std::string_view text, const TimeContext& context,
                                   const Policy& policy) {
  const auto phrase = text.find_first_of("0123456789") != text.npos
                          ? language::phrase_of(text, policy)
                          : std::nullopt;
  if (!phrase) {
    return std::nullopt;
  }
  const language::TimeOfDay* time = discourse::time_of(*phrase);
  Value value;
  if (time != nullptr && time->utc_offset) {
    value.zone = Zone::fixed(std::chrono::minutes(*time->utc_offset));
  } else if (discourse::names_zone(time)) {
    value.zone = Zone::find(time->zones);
  }
  const language::Evaluation evaluation = language::evaluate(
      *phrase->tree, phrase->root, {context.as_of(), value.zone.value_or(Zone::utc())}, policy);
  const Resolution& read = evaluation.resolution;
  const bool has_day = !evaluation.trace.has(language::Convention::implied_day);
  if (read.no_such_day && phrase->is_certain) {
    return Value{.is_impossible = true};
  }
  if (!read.reading || (has_day && read.relative) || (discourse::names_zone(time) && !value.zone) ||
      !read.reading->range.start || !read.reading->range.end ||
      (time != nullptr && (!time->clock || time->clock_end || time->bound))) {
    return std::nullopt;
  }
  value.days = has_day ? std::optional(read.reading->range) : std::nullopt;
  value.is_interval =
      has_day && time == nullptr && phrase->as<language::node::Between>() != nullptr;
  if (time != nullptr) {
    // In a call, 3:00 is by the 24-hour clock.
    const auto clocks = discourse::clocks_of(*phrase, policy);
    const int written = time->clock->hour * 3600 + time->clock->minute * 60 + time->clock->second;
    value.clock = clocks.size() == 1 ? clocks.front().first : written;
  }
  return value;
}

Arguments arguments_of(const Call& call, const TimeContext& context, const Policy& policy) {
  const JsonDocument arguments(call.arguments);
  const JsonDocument schema(call.schema);
  return ArgumentReading(call, context, policy).run(arguments.root(), schema.root());
}

}  // namespace nowline::check
