#include "timeline/arguments.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <span>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "text/text.hpp"
#include "timeline/joins.hpp"
#include "timeline/query.hpp"
#include "timeline/rule.hpp"
#include "timeline/spelling.hpp"

namespace nowline::timeline {
namespace {

using discourse::key_named;
using Role = Declared::Role;

// More are a table of data, and no request.
constexpr std::size_t most_values = 64;
constexpr std::size_t longest_name = 64;
constexpr std::size_t longest_leaf = std::size_t{16} << 10U;

Value::End end_named(const Key& key) {
  const bool is_start = key.all.has(Name::start);
  if (key.all.has(Name::end)) {
    return is_start ? Value::End::neither : Value::End::end;
  }
  return is_start ? Value::End::start : Value::End::neither;
}

// In milliseconds. 0 unless the names give just one.
int unit_named(Names names) {
  int found = 0;
  for (const auto& [name, unit] : {std::pair{Name::milliseconds, 1},
                                   {Name::seconds, 1000},
                                   {Name::minutes, 60'000},
                                   {Name::hours, 3'600'000},
                                   {Name::days, 1000 * whole_day}}) {
    found = names.has(name) ? (found == 0 ? unit : -1) : found;
  }
  return std::max(found, 0);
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
      : call_(call), context_(context), policy_(policy) {
    read_.tool = key_named(call.tool).all;
    read_.name = call.tool;
  }

  Arguments of_call(JsonValue root, JsonValue schema) {
    read_.zone = zone_in({root}, {});
    read_.is_exact = read_.tool.has_any({Name::totals, Name::removes});
    for (const JsonValue property : schema["properties"]) {
      read_.may_repeat = read_.may_repeat || key_named(property.key()).all.has(Name::repeat);
    }
    walk({root, schema});
    join_days_and_clocks(read_.values);
    add_missing_start();
    join_ends(read_.values, read_.tool);
    // A figure for each day can still be narrowed by its reader.
    read_.is_exact = read_.is_exact && std::ranges::none_of(read_.leaves, [](const Leaf& leaf) {
                       return leaf.key.all.has(Name::range);
                     });
    add_delays();
    add_embedded_date();
    return std::move(read_);
  }

  Fields of_record(JsonValue record, std::string_view name, std::optional<Date> day) {
    is_record_ = true;
    walk({.value = record,
          .path = std::string(record.is_object() ? "" : name),
          .key = record.is_object() ? Key() : key_named(name)});
    join_days_and_clocks(read_.values);
    std::vector<Value>& values = read_.values;
    for (Value& value : values) {
      value.days = value.days || !day ? value.days : DateRange{day, day};
    }
    // The two times of a tuple are its ends.
    if (record.is_array() && values.size() == 2 && values[0].clock && values[1].clock) {
      values[0].end = Value::End::start;
      values[1].end = Value::End::end;
      values[1].parent = values[0].parent;
    }
    join_ends(read_.values, read_.tool);
    return std::move(read_);
  }

 private:
  Place place_of(const Node& node) const {
    const std::string_view raw = node.value.raw();
    const std::size_t quote = node.value.is_string() ? 1 : 0;
    const auto begin = static_cast<std::size_t>(raw.data() - call_.arguments.data());
    return {node.path,
            std::string(node.value.is_string() ? node.value.text() : raw),
            {begin + quote, begin + raw.size() - quote}};
  }

  Declared declared(std::string path) const {
    if (call_.rules == nullptr) {
      return {};
    }
    for (std::size_t open = path.find('['); open != path.npos; open = path.find('[', open + 1)) {
      path.erase(open, path.find(']', open) + 1 - open);
    }
    const auto found = call_.rules->arguments.find(path);
    return found == call_.rules->arguments.end() ? Declared() : found->second;
  }

  static std::string path_in(const Node& object, std::string_view name) {
    return fmt::format("{}{}{}", object.path, object.path.empty() ? "" : ".", name);
  }

  // The zone beside a value: that of its own stem, as in start_tz, or else one for them all.
  std::optional<Zone> zone_in(const Node& object, std::string_view stem) const {
    std::optional<Zone> found;
    std::size_t count = 0;
    for (const JsonValue field : object.value.is_object() ? object.value : JsonValue()) {
      if (!field.is_string() || field.text().size() >= longest_name || ++count >= most_values) {
        continue;
      }
      const Key key = key_named(field.key());
      if ((key.all.has(Name::zone) && (key.stem == stem || (key.stem.empty() && !found))) ||
          (call_.rules != nullptr && declared(path_in(object, field.key())).role == Role::zone)) {
        found = Zone::find(field.text());
      }
    }
    return found;
  }

  void walk(const Node& node) {
    if (declared(node.path).role == Role::none) {
      return;
    }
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
      if (!is_record_ || is_part_of_record(child)) {
        walk(node.value.is_array() ? element_of(node, child, index++) : field_of(node, child));
      }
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
                                          list.key.all.has(Name::range) && !value.is_object()) {
      element.parent = list.path;
      element.key.all.add({index == 0 ? Name::start : Name::end});
    }
    return element;
  }

  // {"field": "due_date", "new_value": …} gives the due date.
  static Key key_of(JsonValue object, JsonValue value) {
    Key own = key_named(value.key());
    std::size_t count = 0;
    for (const JsonValue other : own.head.has(Name::value) ? object : JsonValue()) {
      if (++count < most_values && key_named(other.key()).all.has(Name::field)) {
        own = other.is_string() ? key_named(other.text()) : own;
      }
    }
    return own;
  }

  Node field_of(const Node& object, JsonValue value) const {
    Node field{value, object.schema["properties"][value.key()], path_in(object, value.key()),
               object.path, key_of(object.value, value)};
    const bool may_be_time = value.is_object() || value.is_array() ||
                             value.raw().find_first_of("0123456789") < longest_name;
    const std::optional<Zone> beside = may_be_time ? zone_in(object, field.key.stem) : std::nullopt;
    field.zone = beside ? beside : object.zone;
    // "start": {"dateTime": …} is the start.
    if (field.key.stem.empty() && !object.path.empty() &&
        end_named(object.key) != Value::End::neither) {
      field.key.all.add(object.key.all);
      field.key.stem = object.key.stem;
      field.parent = object.parent;
    }
    if (const auto role = declared(field.path).role) {
      static constexpr std::array names = {Name::time,  Name::start, Name::end,  Name::length,
                                           Name::delay, Name::zone,  Name::other};
      field.key.head = {names.at(static_cast<std::size_t>(*role))};
      field.key.all = field.key.head;
      field.parent = role == Role::start || role == Role::end ? "" : field.parent;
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
    Value value{.implied_day = context_.today(),
                .zone = zone_in(node, {}),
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
    if ((value.days || value.clock) && !node.key.all.has(Name::birth)) {
      value.place = place(value.days ? (day ? "day" : "year") : "hour");
      value.clock_place = value.days && value.clock ? std::optional(place("hour")) : std::nullopt;
      value.parent = value.days && value.clock ? value.parent : node.path;
      read_.values.push_back(std::move(value));
    }
  }

  void read_leaf(const Node& node) {
    if (node.value.raw().size() > longest_leaf || !node.value) {
      return;
    }
    const Place place = place_of(node);
    const Declared own = declared(node.path);
    const Names told = own.role ? Names() : key_named(node.schema["description"].text()).all;
    const std::string_view format = node.schema["format"].text();
    const bool is_time = node.key.head.has_any({Name::time, Name::day, Name::start, Name::end}) ||
                         format.starts_with("date") || format == "time" || told.has(Name::calendar);
    const bool is_data = (node.key.head.has_any({Name::other, Name::title}) && !own.role) ||
                         node.key.all.has(Name::birth) || told.has(Name::birth);
    // A name's unit is surer than a description's, which may tell of others.
    const int named = unit_named(own.unit ? Names{*own.unit} : node.key.all);
    const int unit = named != 0 ? named : unit_named(told);

    if (read_length(node, place, told, unit)) {
      return;
    }
    if (auto rules = is_data || is_record_ ? std::vector<Rule>()
                                           : Rule::readings_of(place.text, node.key, policy_);
        !rules.empty()) {
      read_.rules.push_back({place, std::move(rules)});
    } else if (auto value = is_data ? std::nullopt
                                    : value_in_field(place.text, is_time, context_, policy_)) {
      value->place = place;
      value->due_unit = unit <= 1000 ? unit : 0;
      describe(*value, node, told, own);
      add_ends(*std::move(value));
    } else if (is_data || is_record_ || !read_query(node, place)) {
      read_.leaves.push_back({place, node.key});
    }
  }

  void describe(Value& value, const Node& node, Names told, const Declared& own) const {
    value.key = node.key;
    value.parent = node.parent;
    value.end = end_named(node.key);
    if (own.inclusive) {
      value.is_exclusive = !*own.inclusive;
    } else if (const Names said =
                   told.has_any({Name::exclusive, Name::inclusive}) ? told : node.key.all;
               said.has_any({Name::exclusive, Name::inclusive}) && value.end == Value::End::end) {
      value.is_exclusive = said.has(Name::exclusive);
    }
    if (!value.zone && value.clock) {
      // "In UTC", but not "with a UTC offset".
      const bool is_utc = node.key.all.has(Name::universal) ||
                          (told.has(Name::universal) && !told.has_any({Name::local, Name::zone}));
      value.zone = is_utc ? Zone::utc() : node.zone;
    }
  }

  // "duration": 30, "delay_seconds": 600, "schedule": "10m".
  bool read_length(const Node& node, const Place& place, Names told, int unit) {
    const Names names = node.key.all;
    const bool is_bare = node.key.stem.empty() && unit_named(names) > 0;
    const bool is_delay = (node.key.head.has(Name::delay) && !read_.tool.has(Name::moves)) ||
                          (told.has(Name::current) && told.has(Name::start) && unit != 0) ||
                          (told.has(Name::delay) && told.has(Name::once));
    if (!is_delay && !is_bare && !node.key.head.has(Name::length)) {
      return false;
    }
    const JsonDocument figures(place.text.size() <= 9 ? place.text : std::string_view());
    const auto count = figures.value().number();
    // A record's length with no unit is in minutes, as calendars give it.
    unit = unit == 0 && is_record_ && count >= 5 && count <= 480 ? 60'000 : unit;
    constexpr double longest = 1e12;
    const auto length = count ? std::optional(std::chrono::milliseconds(
                                    std::llround(std::clamp(*count * unit, 0., longest))))
                              : length_spelled(place.text, policy_);
    if (!length || length->count() <= 0) {
      return false;
    }
    (is_delay ? delays_ : read_.lengths).push_back({place, *length, count ? unit : 0});
    return true;
  }

  bool read_query(const Node& node, const Place& place) {
    Query query = query_in(place, node.key, context_, policy_);
    if (!query.bounds.empty()) {
      read_.is_exact = query.is_exact;
      std::ranges::move(query.bounds, std::back_inserter(read_.values));
      return true;
    }
    if ((node.key.all.has_any({Name::search, Name::looks_up}) ||
         (read_.looks_up() && place.text.find(' ') != std::string::npos)) &&
        !read_.writes() && node.value.is_string() && place.text.size() < 8 * longest_name) {
      read_.searches.push_back(place);
    }
    return false;
  }

  // "2026-03-01/2026-03-31" and "09:00-10:00" are two values each.
  void add_ends(Value value) {
    if (value.is_interval || value.last_clock) {
      Value last = value;
      if (value.is_interval) {
        value.parent = last.parent = value.place.path;
        value.days->end = value.days->start;
        last.days->start = last.days->end;
      }
      last.clock = value.last_clock;
      value.end = Value::End::start;
      last.end = Value::End::end;
      read_.values.push_back(std::move(value));
      value = std::move(last);
    }
    read_.values.push_back(std::move(value));
  }

  // Beside "until", "run_at" is the start.
  void add_missing_start() {
    std::vector<Value>& values = read_.values;
    const bool is_pair = values.size() == 2 && values[0].end == Value::End::neither &&
                         values[1].end == Value::End::end && values[0].clock && values[1].clock;
    if (is_pair && read_.rules.empty() && !read_.may_repeat &&
        !values[0].key.all.has_any({Name::former, Name::current})) {
      values[0].end = Value::End::start;
    }
  }

  // Beside a time, a delay may count from that. A timer's length is a delay.
  void add_delays() {
    if (delays_.empty() && read_.tool.has(Name::alerts) && read_.lengths.size() == 1) {
      delays_ = read_.lengths;
    }
    if (delays_.size() == 1 && read_.values.empty() && read_.rules.empty()) {
      Value& value = read_.values.emplace_back(
          Value::of(context_.as_of() + delays_.front().length, context_.zone()));
      value.place = delays_.front().place;
      value.delay_unit = delays_.front().unit != 0 ? delays_.front().unit : 60'000;
    }
  }

  // Of several dates, or of those in a document, none need be the one that was asked for.
  void add_embedded_date() {
    constexpr std::size_t longest = 512;
    std::vector<Value> dates;
    for (const Leaf& leaf : read_.values.empty() && read_.rules.empty() && !read_.looks_up()
                                ? std::span(read_.leaves)
                                : std::span<Leaf>()) {
      if (leaf.place.text.size() <= longest &&
          (leaf.key.all.has(Name::file) || !leaf.key.head.has_any({Name::other, Name::birth}))) {
        std::ranges::move(dates_amid(leaf, context_, policy_), std::back_inserter(dates));
      }
    }
    if (!dates.empty() &&
        std::ranges::count(dates, dates.front().days, &Value::days) == std::ssize(dates)) {
      read_.values.push_back(std::move(dates.front()));
    }
  }

  const Call& call_;
  const TimeContext& context_;
  const Policy& policy_;
  Arguments read_;
  std::vector<Length> delays_;
  std::size_t visited_ = 0;
  bool is_record_ = false;
};

}  // namespace

std::string clock_spelled(int second) {
  return fmt::format("{:02}:{:02}", second / 3600 % 24, second / 60 % 60);
}

Place Place::part(Span within) const {
  const bool is_verbatim = bytes.end - bytes.begin == text.size();
  return {path, text.substr(within.begin, within.end - within.begin),
          is_verbatim ? Span{bytes.begin + within.begin, bytes.begin + within.end} : bytes};
}

std::optional<Instant> Value::instant(const Zone& own) const {
  if (!days || !clock) {
    return std::nullopt;
  }
  return zone.value_or(own)
      .lookup(days->start.value_or(Date()), std::chrono::seconds(*clock))
      .earlier;
}

Value Value::of(Instant instant, const Zone& zone) {
  const LocalTime time = zone.at(instant);
  return {.days = DateRange{time.date, time.date},
          .clock = static_cast<int>(time.time_of_day.count()),
          .zone = zone};
}

const Value* Fields::start() const {
  const auto is_start = [](const Value& value) {
    return value.end != Value::End::end && value.clock && value.days &&
           !value.key.all.has_any({Name::former, Name::current});
  };
  const auto paired = [&](const Value& value) { return is_start(value) && value.partner; };
  if (std::ranges::count_if(values, paired) == 1) {
    return &*std::ranges::find_if(values, paired);
  }
  return std::ranges::count_if(values, is_start) == 1 ? &*std::ranges::find_if(values, is_start)
                                                      : nullptr;
}

std::optional<std::chrono::milliseconds> Fields::extent(const Zone& own) const {
  const Value* first = start();
  const auto until =
      first != nullptr && first->partner ? values[*first->partner].instant(own) : std::nullopt;
  if (until && until > first->instant(own)) {
    return *until - first->instant(own).value();
  }
  return lengths.size() == 1 ? std::optional(lengths.front().length) : std::nullopt;
}

bool Fields::has_leaf(std::string_view text) const {
  return std::ranges::any_of(leaves, [text](const Leaf& leaf) { return leaf.place.text == text; });
}

bool Arguments::writes() const {
  return tool.has_any({Name::plans, Name::moves, Name::writes}) &&
         !tool.has_any({Name::looks_up, Name::removes, Name::totals});
}

bool is_part_of_record(JsonValue field) {
  return !field.is_array() &&
         (!field.is_object() ||
          key_named(field.key()).head.has_any({Name::time, Name::start, Name::end}));
}

std::size_t Fields::bytes() const {
  std::size_t size = values.capacity() * sizeof(Value) + lengths.capacity() * sizeof(Length) +
                     leaves.capacity() * sizeof(Leaf);
  for (const Leaf& leaf : leaves) {
    size += leaf.place.path.size() + leaf.place.text.size();
  }
  for (const Value& value : values) {
    size += value.place.path.size() + value.place.text.size();
  }
  return size;
}

Arguments arguments_of(const Call& call, const TimeContext& context, const Policy& policy) {
  const JsonDocument arguments(call.arguments);
  const JsonDocument schema(call.schema);
  return ArgumentReading(call, context, policy).of_call(arguments.root(), schema.root());
}

Fields fields_of(JsonValue record, std::string_view name, std::optional<Date> day,
                 const TimeContext& context, const Policy& policy) {
  const Call own{.arguments = record.raw()};
  return ArgumentReading(own, context, policy).of_record(record, name, day);
}

}  // namespace nowline::timeline
