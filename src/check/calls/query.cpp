#include <algorithm>

#include "check/calls/arguments.hpp"
#include "text/text.hpp"

// The bounds of a range in SQL: placed >= '2026-02-01' AND placed < '2026-03-01'.
namespace nowline::check {
namespace {

std::string_view without_suffix(std::string_view text,
                                std::initializer_list<std::string_view> ends) {
  text = text::trim(text);
  for (const std::string_view end : ends) {
    text = text.ends_with(end) ? text::trim(text.substr(0, text.size() - end.size())) : text;
  }
  return text;
}

// Whether what follows a literal adds to it, or says that it is by other clocks.
bool is_reckoned_with(std::string_view rest) {
  rest = text::trim(rest);
  rest.remove_prefix(rest.starts_with("::") || rest.starts_with("as ")
                         ? std::min(rest.find_first_of(" )", 3), rest.size())
                         : 0);
  rest = text::trim(rest.substr(rest.starts_with(')') ? 1 : 0));
  return rest.starts_with('+') || rest.starts_with('-') || rest.starts_with(',') ||
         rest.starts_with("at time");
}

// Gives the field that the operator before a literal compares it with, and sets the value's end.
std::optional<std::string_view> read_operator(std::string_view before, Value& value) {
  before = text::trim(before);
  if (before.ends_with('(')) {  // DATE(, toDate(, CAST(.
    before = before.substr(0, before.find_last_not_of("abcdefghijklmnopqrstuvwxyz_(") + 1);
  }
  before = without_suffix(before, {"timestamptz", "timestamp", "datetime", "date"});
  for (const std::string_view sign : {">=", "<=", "<>", "!=", ">", "<", "=", "between"}) {
    if (!before.ends_with(sign)) {
      continue;
    }
    const std::string_view field = text::trim(before.substr(0, before.size() - sign.size()));
    if (sign == "<>" || sign == "!=" || field.ends_with(" not")) {
      return std::nullopt;
    }
    value.is_exclusive = sign == "<";
    if (sign != "=") {
      value.end = sign.front() == '<' ? Value::End::end : Value::End::start;
    }
    return field.substr(field.find_last_of(" \n(") + 1);
  }
  return std::nullopt;
}

}  // namespace

std::vector<Value> bounds_in(const Place& query, const TimeContext& context, const Policy& policy) {
  constexpr std::size_t most_bounds = 16;
  const std::string lower = text::lower(query.text);
  const std::string_view text = lower;
  const bool is_sql = text.starts_with("select") || text.starts_with("with") ||
                      text.starts_with("delete") || text.starts_with("update") ||
                      text.starts_with("--") ||
                      discourse::key_named(query.path).head.has(discourse::Cue::query_key);
  std::vector<Value> bounds;
  std::size_t last_close = 0;
  const std::size_t where = text.starts_with("update") ? text.find("where") : 0;
  for (std::size_t open = text.find('\'', where); is_sql && open != text.npos &&
                                                  bounds.size() < most_bounds &&
                                                  text.size() == query.text.size();) {
    const std::size_t close = text.find('\'', open + 1);
    if (close == text.npos) {
      break;
    }
    const std::string literal = query.text.substr(open + 1, close - open - 1);
    std::optional<Value> value =
        literal.size() <= 40 ? value_spelled(literal, context, policy) : std::nullopt;
    if (value && (value->days || value->is_impossible) &&
        !is_reckoned_with(text.substr(close + 1))) {
      const std::string_view gap = text.substr(last_close, open - last_close);
      std::optional<std::string_view> field = read_operator(gap, *value);
      if (!field && !bounds.empty() && bounds.back().end == Value::End::start && gap.size() < 32 &&
          gap.find("and") != gap.npos) {
        field = std::string_view(bounds.back().parent).substr(query.path.size());
        value->end = Value::End::end;
      }
      if (field && !discourse::key_named(*field).all.has(discourse::Cue::birth)) {
        const bool is_verbatim = query.bytes.end - query.bytes.begin == text.size();
        value->place = {query.path, literal,
                        is_verbatim ? Span{query.bytes.begin + open + 1, query.bytes.begin + close}
                                    : query.bytes};
        value->parent = query.path + std::string(*field);
        value->key.all = {discourse::Cue::bound_key};
        value->is_in_query = true;
        bounds.push_back(*std::move(value));
      }
    }
    last_close = close + 1;
    open = text.find('\'', last_close);
  }
  return bounds;
}

}  // namespace nowline::check
