#include "prompt/placeholders.hpp"

#include <algorithm>
#include <string>

#include "data/prompt_placeholders_toml.hpp"
#include "language/language.hpp"
#include "text/text.hpp"
#include "text/word_table.hpp"

namespace nowline::prompt {
namespace {

using Name = std::vector<std::string>;

const text::WordTable& words() {
  static const text::WordTable table(data::prompt_placeholders_toml);
  return table;
}

// "user.currentDate | upper" is [user], [current, date] and [upper]. Quoted text is no name.
std::vector<Name> names_in(std::string_view expression) {
  std::vector<Name> names;
  char previous = '.';
  char quote = 0;
  for (const char byte : expression) {
    if (byte == '\'' || byte == '"') {
      quote = quote == 0 ? byte : (quote == byte ? '\0' : quote);
    }
    if (quote == 0 && text::is_letter(byte)) {
      const bool joined = previous == '_' || previous == '-' || previous == ' ';
      if (names.empty() || (!joined && !text::is_letter(previous))) {
        names.emplace_back();
      }
      if (!text::is_letter(previous) || (previous >= 'a' && byte <= 'Z')) {
        names.back().emplace_back();
      }
      names.back().back() += static_cast<char>(byte | 0x20);
    }
    previous = byte == ' ' && !text::is_letter(previous) ? '.' : byte;
  }
  return names;
}

bool has(const Name& name, std::string_view kind) {
  return std::ranges::any_of(name,
                             [kind](const std::string& word) { return words().is(word, kind); });
}

bool has_only_clock_words(const Name& name) {
  return std::ranges::all_of(name, [](const std::string& word) {
    return words().is(word, "name_time") || words().is(word, "name_date") ||
           words().is(word, "name_now") || words().is(word, "name_filler");
  });
}

ClockValue value_of(const Name& name) {
  if (!has_only_clock_words(name) || (!has(name, "name_time") && !has(name, "name_date"))) {
    return ClockValue::none;
  }
  // "now_date" is a date, and "date_time" a time.
  const bool only_now = std::ranges::none_of(
      name, [](const std::string& word) { return word != "now" && words().is(word, "name_time"); });
  return only_now && has(name, "name_date") ? ClockValue::date : ClockValue::time;
}

bool holds_any(std::string_view text, std::string_view kind) {
  return std::ranges::any_of(
      (kind.starts_with("prompt_") ? Language::all_lists() : words()).of(kind),
      [text](std::string_view cue) { return text.find(cue) != std::string_view::npos; });
}

// Past the brace that closes the one at `begin`, or `begin` if it opens JSON or nothing.
std::size_t end_of_braces(std::string_view text, std::size_t begin) {
  constexpr std::size_t longest = 200;
  const std::string_view rest = text.substr(begin, longest);
  int depth = 0;
  for (std::size_t offset = 0; offset < rest.size() && rest[offset] != '\n'; ++offset) {
    depth += static_cast<int>(rest[offset] == '{') - static_cast<int>(rest[offset] == '}');
    if (depth == 0) {
      const std::string_view inside = text::trim(rest.substr(1, offset));
      const bool is_json = !text.substr(0, begin).ends_with('$') &&
                           (inside.starts_with('"') || inside.starts_with('\''));
      return is_json ? begin : begin + offset + 1;
    }
  }
  return begin;
}

}  // namespace

ClockValue clock_value_of(std::string_view expression) {
  if (holds_any(expression, "prompt_time_names") || holds_any(expression, "prompt_date_names")) {
    return holds_any(expression, "prompt_time_names") ? ClockValue::time : ClockValue::date;
  }

  // The date of "order.date" is not the present, but that of "ctx.current_date" is.
  const std::vector<Name> names = names_in(expression);
  ClockValue value = ClockValue::none;
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (has(*name, "name_now") || std::all_of(names.begin(), name, has_only_clock_words)) {
      value = std::max(value, value_of(*name));
    }
  }
  if (expression.find("Date()") != std::string_view::npos ||
      (value != ClockValue::none && holds_any(expression, "formats_time"))) {
    value = ClockValue::time;
  }
  const bool cut_to_date =
      holds_any(expression, "formats_date") && !holds_any(expression, "formats_time");
  return value == ClockValue::time && cut_to_date ? ClockValue::date : value;
}

std::vector<Placeholder> placeholders_in(std::string_view text) {
  std::vector<Placeholder> found;
  for (auto begin = text.find('{'); begin != std::string_view::npos;) {
    const std::size_t end = end_of_braces(text, begin);
    if (end > begin) {
      const Span bytes{begin - (text.substr(0, begin).ends_with('$') ? 1 : 0), end};
      ClockValue value = clock_value_of(text.substr(begin, end - begin));
      // Whatever its name, it is what the words before it say.
      if (value == ClockValue::none &&
          !Language::all_lists().before(text, bytes.begin, "prompt_introduces_time").empty()) {
        value = ClockValue::time;
      } else if (value == ClockValue::none &&
                 !Language::all_lists()
                      .before(text, bytes.begin, "prompt_introduces_date")
                      .empty()) {
        value = ClockValue::date;
      }
      found.push_back({bytes, value});
    }
    begin = text.find('{', std::max(end, begin + 1));
  }
  return found;
}

}  // namespace nowline::prompt
