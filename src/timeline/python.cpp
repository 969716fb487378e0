#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "json/quote.hpp"
#include "text/text.hpp"
#include "timeline/formats.hpp"

namespace nowline::timeline {
namespace {

struct Item {
  /// JSON text, each. The name is empty for a value by position.
  std::string name;
  std::string value;
};

std::string time_of(std::string_view type, const std::vector<Item>& items) {
  std::vector<std::int64_t> parts;
  std::string zone;
  for (const auto& [name, value] : items) {
    if (const auto number = name.empty() ? text::integer(value) : std::nullopt) {
      parts.push_back(*number);
    } else if (name != "\"fold\"") {
      zone = value;
    }
  }
  const bool has_day = type != "time";
  parts.insert(parts.begin(), has_day ? 0 : 3, 0);
  parts.resize(6);
  const std::string day = fmt::format("{:04}-{:02}-{:02}", parts[0], parts[1], parts[2]);
  const std::string clock = fmt::format("{:02}:{:02}:{:02}", parts[3], parts[4], parts[5]);
  const std::string whole = type == "date" ? day : (has_day ? day + 'T' + clock : clock);
  if (zone.empty()) {
    return json_string(whole);
  }
  // A time in a zone that we cannot name is none that we know.
  return zone.size() > 2 && zone.front() == '"'
             ? json_string(whole + ' ' + zone.substr(1, zone.size() - 2))
             : "null";
}

// timedelta(days=-1, seconds=68400), as an offset.
std::string offset_of(const std::vector<Item>& items) {
  std::int64_t minutes = 0;
  for (const auto& [name, value] : items) {
    const std::int64_t count =
        std::clamp<std::int64_t>(text::integer(value).value_or(0), -99'999, 99'999);
    minutes += name == "\"days\"" ? count * 1440 : (name == "\"hours\"" ? count * 60 : count / 60);
  }
  return fmt::format("\"{}{:02}:{:02}\"", minutes < 0 ? '-' : '+', std::abs(minutes) / 60,
                     std::abs(minutes) % 60);
}

class PythonReading {
 public:
  explicit PythonReading(std::string_view text) : rest_(text::trim(text)) {}

  std::string run() {
    std::string json = value(0);
    return is_sound_ && rest_.empty() && (json.starts_with('[') || json.starts_with('{')) ? json
                                                                                          : "";
  }

 private:
  bool skip(char mark) {
    rest_ = text::trim(rest_);
    const bool is_there = rest_.starts_with(mark);
    rest_.remove_prefix(is_there ? 1 : 0);
    return is_there;
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string string(char quote) {
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != quote) {
      end += rest_[end] == '\\' ? 2 : 1;
    }
    const std::string_view inner = take(end);
    is_sound_ = is_sound_ && skip(quote);
    return json_string(inner);
  }

  std::vector<Item> items(char closing, int depth) {
    std::vector<Item> all;
    while (is_sound_ && !skip(closing)) {
      Item& item = all.emplace_back(Item{.value = value(depth + 1)});
      if (skip(':') || skip('=')) {
        item.name = item.value.starts_with('"') ? item.value : json_string(item.value);
        item.value = value(depth + 1);
      }
      is_sound_ = is_sound_ && (skip(',') || rest_.starts_with(closing));
    }
    return all;
  }

  static std::string joined(const std::vector<Item>& all) {
    const bool is_object = !all.empty() && !all.front().name.empty();
    std::string json;
    for (const auto& [name, value] : all) {
      json += fmt::format("{}{}{}{}", json.empty() ? "" : ",",
                          is_object && name.empty() ? "\"\"" : (is_object ? name : ""),
                          is_object ? ":" : "", value);
    }
    return is_object ? '{' + json + '}' : '[' + json + ']';
  }

  std::string value(int depth) {
    constexpr int deepest = 16;
    is_sound_ = is_sound_ && depth < deepest;
    for (const std::string_view pair : {"[]", "()", "{}", "''", "\"\"", "<>"}) {
      if (!is_sound_ || !skip(pair[0])) {
        continue;
      }
      if (pair[0] == '<') {  // <Status.OPEN: 1>, <UTC>
        return string('>');
      }
      return pair[0] == pair[1] ? string(pair[0]) : joined(items(pair[1], depth));
    }
    const std::string_view whole = take(rest_.find_first_of(" \n,:=()[]{}'\""));
    const std::string_view name = whole.substr(whole.rfind('.') + 1);
    is_sound_ = is_sound_ && !whole.empty();
    if (!rest_.starts_with('(') || !skip('(')) {
      if (name == "True" || name == "False") {
        return text::lower(name);
      }
      const bool is_whole_number = text::integer(whole) && (whole == "0" || whole[0] != '0');
      return name == "None" ? "null"
                            : (is_whole_number ? std::string(whole)
                                               : json_string(name == "utc" ? "UTC" : whole));
    }
    const std::vector<Item> given = items(')', depth);
    if (name == "datetime" || name == "date" || name == "time") {
      return time_of(name, given);
    }
    if (name == "timedelta") {
      return offset_of(given);
    }
    // Timestamp('…'), Decimal('1.5'), ZoneInfo(key='…').
    const bool wraps =
        !given.empty() && (name == "Timestamp" || name == "timezone" || name == "ZoneInfo" ||
                           (given.size() == 1 && given.front().name.empty()));
    return wraps ? given.front().value : (name == "tzutc" ? "\"UTC\"" : joined(given));
  }

  std::string_view rest_;
  bool is_sound_ = true;
};

}  // namespace

std::string json_of_python(std::string_view result) {
  return PythonReading(result).run();
}

}  // namespace nowline::timeline
