#include "timeline/records.hpp"

#include <span>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "text/text.hpp"
#include "timeline/formats.hpp"
#include "timeline/spelling.hpp"

namespace nowline::timeline {
namespace {

using discourse::key_named;
using State = Record::State;

constexpr std::size_t most_records = 512;

State state_named(Names names) {
  if (names.has(Name::cancelled)) {
    return State::cancelled;
  }
  if (names.has(Name::busy) != names.has(Name::vacant)) {
    return names.has(Name::busy) ? State::busy : State::vacant;
  }
  return names.has(Name::agenda) && !names.has(Name::vacant) ? State::busy : State::plain;
}

// "status": "booked", "available": false. A status that we do not know may be either.
std::optional<State> state_stated(const Leaf& leaf) {
  const std::string& text = leaf.place.text;
  const bool is_denied = text == "false" || (text == "0" && leaf.key.all.has(Name::vacant));
  const bool is_flag = text == "true" || is_denied;
  const Names names = is_flag ? leaf.key.all : key_named(text).all;
  // An error is about the call, and not about the times beside it.
  if (!names.has_any({Name::busy, Name::vacant, Name::cancelled}) ||
      leaf.place.path.ends_with("error") || leaf.key.all.has(Name::title) ||
      (text.size() > 16 && leaf.place.path != "line")) {
    return std::nullopt;
  }
  const State state =
      names.has(Name::busy) && !names.has(Name::cancelled) ? State::busy : state_named(names);
  if (!is_denied) {
    return state;
  }
  return state == State::cancelled
             ? std::nullopt
             : std::optional(state == State::busy ? State::vacant : State::busy);
}

/// What a record takes from those around it.
struct Setting {
  std::string heading;
  std::optional<Date> day;
  State state = State::plain;
  std::vector<Leaf> leaves;
  bool is_listed = false;
};

class ResultReading {
 public:
  ResultReading(Contents& source, const TimeContext& context, const Policy& policy)
      : source_(source), context_(context), policy_(policy) {}

  void read(std::string_view result, const Setting& setting, bool is_inner = false) {
    std::string json(text::trim(text::without_byte_order_mark(result)));
    if (!JsonDocument(json).value()) {
      json = json_of_python(result);
      json = json.empty() ? json_of_icalendar(result) : json;
      json = json.empty() ? json_of_table(result) : json;
      json = json.empty() ? json_of_lines(result, context_, policy_) : json;
    }
    const JsonDocument document(json);
    if (document.value().is_string() && !is_inner) {
      read(document.value().text(), setting, true);
    } else {
      walk(document.value(), setting, "", is_inner);
    }
  }

 private:
  void walk(JsonValue value, Setting setting, std::string_view name, bool is_inner) {
    if (source_.records.size() >= most_records) {
      source_.is_cut = true;
      return;
    }
    enter(setting, value.key());
    name = value.key().empty() ? name : value.key();
    // (1, "Standup", start, end) is one of a list of such.
    const bool is_tuple = setting.is_listed && value.key().empty() && !value.front().is_array() &&
                          !value.front().is_object();
    if (value.is_array() && !is_tuple) {
      source_.is_empty = source_.is_empty || value.empty();
      setting.is_listed = true;
      for (const JsonValue element : value) {
        walk(element, setting, name, is_inner);
      }
      return;
    }
    Record record{fields_of(value, name, setting.day, context_, policy_)};
    describe(record, setting);
    record.ends_day_after = value["end"]["date"] && value["start"]["date"];
    const std::size_t place = source_.records.size();
    for (const JsonValue field : value.is_object() ? value : JsonValue()) {
      if (!is_part_of_record(field)) {
        walk(field, setting, name, is_inner);
      } else if (const std::string_view text = field.text();
                 !is_inner && (text.starts_with("[{") || text.starts_with("{\"") ||
                               text.find('\n') != text.npos)) {
        read(text, setting, true);  // A result within a result, as MCP wraps them.
      }
    }
    record.is_container = source_.records.size() > place || value["busy"].is_array();
    if (!record.values.empty()) {
      source_.records.push_back(std::move(record));
    }
  }

  void enter(Setting& setting, std::string_view key) const {
    constexpr std::size_t longest = 256;
    if (key.empty() || setting.heading.size() > longest) {
      return;
    }
    const auto dated = key.size() == 10 ? value_spelled(key, context_, policy_) : std::nullopt;
    setting.day = dated && dated->days ? dated->days->start : setting.day;
    const State state = state_named(key_named(key).all);
    setting.state = state == State::plain ? setting.state : state;
    setting.heading.append(setting.heading.empty() ? "" : "\n").append(key);
  }

  // It takes the setting, and adds to it for those within it.
  void describe(Record& record, Setting& setting) {
    for (const Leaf& leaf : record.leaves) {
      setting.state = state_stated(leaf).value_or(setting.state);
      const std::string& text = leaf.place.text;
      source_.is_cut = source_.is_cut ||
                       (leaf.key.all.has(Name::more) && !text.empty() && text != "false") ||
                       (leaf.key.all.has(Name::repeat) && text.find("FREQ=") != text.npos);
      if (leaf.key.head.has(Name::id)) {
        record.ids.push_back(text);
      }
    }
    for (const Value& value : record.values) {
      const bool is_its_day =
          value.days && value.days->is_one_day() && !value.clock && value.key.stem.empty();
      setting.day = is_its_day ? value.days->start : setting.day;
    }
    constexpr std::size_t most_inherited = 8;
    const std::size_t own = record.leaves.size();
    record.leaves.insert(record.leaves.end(), setting.leaves.begin(), setting.leaves.end());
    for (const Leaf& leaf : std::span(record.leaves).first(own)) {
      if (setting.leaves.size() < most_inherited && leaf.place.text.size() < 64) {
        setting.leaves.push_back(leaf);
      }
    }
    record.heading = setting.heading;
    record.state = setting.state;
  }

  Contents& source_;
  const TimeContext& context_;
  const Policy& policy_;
};

// The one day that a look-up was for.
std::optional<Date> day_asked(const Arguments& call) {
  const auto is_first = [&call](const Value& value) {
    return value.days == call.values.front().days;
  };
  return !call.values.empty() && std::ranges::all_of(call.values, is_first) &&
                 call.values.front().days.value_or(DateRange()).is_one_day()
             ? call.values.front().days.value().start
             : std::nullopt;
}

}  // namespace

std::string spelled(const Stretch& stretch, const Zone& zone) {
  const auto [from, until] = std::pair(zone.at(stretch.from), zone.at(stretch.until));
  const std::string start = fmt::format("{} {}", from.date.iso(), from.clock().substr(0, 5));
  return stretch.until <= stretch.from
             ? start
             : fmt::format("{}–{}{}", start, until.date == from.date ? "" : until.date.iso() + ' ',
                           until.clock().substr(0, 5));
}

std::string spelled(const Value& value, const Zone& zone) {
  const auto at = value.instant(zone);
  return at ? spelled(Stretch{*at, *at}, zone) : value.days.value().start.value().iso();
}

std::optional<Stretch> Record::stretch(const Zone& own) const {
  const Value* first = is_container ? nullptr : start();
  if (first == nullptr) {
    return std::nullopt;
  }
  const Instant from = first->instant(own).value();
  return Stretch{from, from + extent(own).value_or(std::chrono::milliseconds())};
}

bool Record::tells_now(const TimeContext& context) const {
  return std::ranges::all_of(values, [&](const Value& value) {
    const auto at = value.instant(context.zone());
    return value.key.all.has(Name::current) ||
           (at ? std::chrono::abs(*at - context.as_of()) <= std::chrono::minutes(5)
               : value.key.stem.empty() &&
                     value.days.value_or(DateRange{context.today()}).start == context.today() &&
                     ids.empty());
  });
}

Words Record::words() const {
  std::string text = heading;
  for (const Leaf& leaf : leaves) {
    text.append(" ").append(text::prefix(leaf.place.text, 256));
  }
  return words_of(text);
}

bool Record::is_named_in(const Arguments& call) const {
  return std::ranges::any_of(ids, [&call](const std::string& id) {
    return std::ranges::any_of(call.leaves, [&id](const Leaf& leaf) {
      // A short number is as likely a count.
      return leaf.place.text == id && !id.empty() && (leaf.key.all.has(Name::id) || id.size() > 2);
    });
  });
}

Contents Contents::of(const Call& call, std::string_view result, const TimeContext& context,
                      const Policy& policy) {
  Contents source;
  try {
    source.call = arguments_of(call, context, policy);
    ResultReading(source, context, policy)
        .read(result, {.day = day_asked(source.call), .state = state_named(source.call.tool)});
  } catch (const Error&) {
    source.is_cut = true;  // It is past the limits of JSON.
  }
  source.is_empty = source.is_empty && source.records.empty();
  // A look-up by id need not repeat it.
  for (const Leaf& leaf : source.call.leaves) {
    if (source.records.size() == 1 && leaf.key.head.has(Name::id)) {
      source.records.front().ids.push_back(leaf.place.text);
    }
  }
  return source;
}

std::size_t Contents::bytes() const {
  std::size_t size = call.bytes();
  for (const Record& record : records) {
    size += sizeof record + record.bytes() + record.heading.size();
  }
  return size;
}

void Records::add(std::shared_ptr<const Contents> contents, bool is_of_turn) {
  const Arguments& call = contents->call;
  const bool changes = call.writes() || call.tool.has(Name::removes);
  for (Source& earlier : sources) {
    for (std::size_t index = 0; changes && index < earlier.records.size(); ++index) {
      if (earlier.records[index].is_named_in(call)) {
        if (earlier.changed.empty()) {
          earlier.changed = earlier.contents->records;
          earlier.records = earlier.changed;
        }
        earlier.changed[index].is_changed = true;
      }
    }
  }
  sources.push_back({std::move(contents), is_of_turn});
}

}  // namespace nowline::timeline
