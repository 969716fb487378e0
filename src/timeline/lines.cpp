#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "discourse/form.hpp"
#include "discourse/names.hpp"
#include "json/quote.hpp"
#include "language/phrase.hpp"
#include "text/text.hpp"
#include "timeline/formats.hpp"
#include "timeline/spelling.hpp"

namespace nowline::timeline {
namespace {

constexpr std::array<std::string_view, 7> label_ends = {",", ";", ". ", "，", "；", "。", "|"};

// The words beside a time, as far as the next mark: "check-in", 开.
std::string label_between(std::string_view before, std::string_view after) {
  for (const std::string_view mark : label_ends) {
    const std::size_t found = before.rfind(mark);
    before.remove_prefix(found == before.npos ? 0 : found + mark.size());
    after = after.substr(0, after.find(mark));
  }
  constexpr std::size_t longest = 24;
  after = text::trim(after);
  const bool follows = !after.empty() && after.size() <= 6 && !text::is_letter(after.front());
  return fmt::format("{} {} time", text::suffix(before, longest), follows ? after : "");
}

std::string spelled_in_full(const Value& value, const Zone& own) {
  if (const auto instant = value.zone ? value.instant(own) : std::nullopt;
      instant && !value.last_clock) {
    return value.zone->at(*instant).iso();
  }
  return fmt::format("{} {}{}{} {}", value.days ? value.days->start.value().iso() : "",
                     value.clock ? clock_spelled(*value.clock) : "", value.last_clock ? "-" : "",
                     value.last_clock ? clock_spelled(*value.last_clock) : "",
                     value.zone ? value.zone->name() : "");
}

class LineReading {
 public:
  LineReading(const TimeContext& context, const Policy& policy)
      : context_(context), policy_(policy) {}

  std::string run(std::string_view result) {
    for (const std::string_view line : text::split(result, '\n')) {
      read(line);
    }
    return fmt::format(R"([{{{}"":""}}{}])", labelled_, rows_);
  }

 private:
  // A day with no year is the nearest, but "tomorrow" was of a day that nobody knows.
  std::optional<Value> value_of(std::string_view line, const language::Phrase& phrase) const {
    const std::string_view words =
        line.substr(phrase.bytes.begin, phrase.bytes.end - phrase.bytes.begin);
    if (auto value = value_spelled(words, context_, policy_)) {
      return value->days && !value->days->is_one_day() ? std::nullopt : value;
    }
    const Resolution read =
        language::evaluate(*phrase.tree, phrase.root, context_, policy_).resolution;
    if (!read.reading || !read.used("nearest_date") || !read.reading->range.is_one_day()) {
      return std::nullopt;
    }
    const auto [from, until] = read.reading->instants;
    Value value = Value::of(from.value(), context_.zone());
    value.zone.reset();
    value.clock = read.reading->grain < Grain::day ? value.clock : std::nullopt;
    value.last_clock = value.clock && read.kind == Kind::range
                           ? Value::of(until.value(), context_.zone()).clock
                           : std::nullopt;
    return value;
  }

  void read(std::string_view line) {
    const std::vector<language::Phrase> phrases = language::phrases_in(line, policy_);
    std::vector<std::pair<std::string, Value>> times;
    std::size_t kept = 0;
    for (const language::Phrase& phrase : phrases) {
      if (auto value = phrase.is_doubted ? std::nullopt : value_of(line, phrase)) {
        times.emplace_back(label_between(line.substr(kept, phrase.bytes.begin - kept),
                                         line.substr(phrase.bytes.end)),
                           *std::move(value));
        kept = phrase.bytes.end;
      } else if (discourse::time_of(phrase) != nullptr && !phrase.is_doubted) {
        rows_ += R"(,{"truncated":true})";
      }
    }
    const std::size_t colon = std::min(line.find(": "), line.find("："));
    const bool is_labelled = colon < 40 && (phrases.empty() || colon < phrases.front().bytes.begin);
    if (times.empty()) {
      heading_ = is_labelled && !line.ends_with("：") ? heading_ : line;
      labelled_ += is_labelled
                       ? field(line.substr(0, colon),
                               text::trim(line.substr(colon + (line[colon] == ':' ? 1 : 3))))
                       : "";
      return;
    }
    heading_ = times.size() == 1 && !times.front().second.clock ? line : heading_;
    for (auto& [label, value] : times) {
      day_ = value.days ? value.days : day_;
      value.days = day_;
    }
    // A line of openings, or of several stretches, is a list.
    const auto is_stretch = [](const auto& time) { return time.second.last_clock.has_value(); };
    if (std::ranges::count_if(times, is_stretch) > 1 ||
        (times.size() > 2 && times.back().second.clock) ||
        discourse::key_named(line).all.has(Name::vacant)) {
      for (const auto& [label, value] : times) {
        add_row(line, value.clock ? field("time", spelled_in_full(value, context_.zone())) : "");
      }
      return;
    }
    std::string fields;
    for (const auto& [label, value] : times) {
      fields += field(value.last_clock ? "time" : label, spelled_in_full(value, context_.zone()));
    }
    const bool is_field = is_labelled && times.size() == 1 && !is_stretch(times.front()) &&
                          labels_.insert(line.substr(0, colon)).second;
    labelled_ += is_field ? fields : "";
    add_row(line, is_field ? "" : fields);
  }

  static std::string field(std::string_view name, std::string_view value) {
    return json_string(name) + ':' + json_string(text::trim(value)) + ',';
  }

  void add_row(std::string_view line, const std::string& fields) {
    constexpr std::size_t longest = 256;
    if (!fields.empty()) {
      rows_ +=
          fmt::format(R"(,{{{}:[{{{}"line":{}}}]}})", json_string(text::prefix(heading_, longest)),
                      fields, json_string(text::prefix(line, longest)));
    }
  }

  const TimeContext& context_;
  const Policy& policy_;
  /// Of the lines below it.
  std::string_view heading_;
  std::optional<DateRange> day_;
  std::set<std::string_view> labels_;
  std::string labelled_;
  std::string rows_;
};

}  // namespace

std::string json_of_lines(std::string_view result, const TimeContext& context,
                          const Policy& policy) {
  return LineReading(context, policy).run(result);
}

}  // namespace nowline::timeline
