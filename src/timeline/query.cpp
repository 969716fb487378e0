#include "timeline/query.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include <fmt/format.h>
#include <pg_query.h>

#include "nowline/error.hpp"
#include "text/text.hpp"
#include "timeline/spelling.hpp"
#include "timeline/sql_time.hpp"

namespace nowline::timeline {
namespace {

// Where a term ends: a number, a string, or a name with its brackets.
std::size_t end_of_term(std::string_view sql, std::size_t at) {
  for (int depth = 0; at < sql.size(); ++at) {
    if (sql[at] == '\'') {
      at = std::min(sql.find('\'', at + 1), sql.size() - 1);
    }
    depth += sql[at] == '(' ? 1 : (sql[at] == ')' ? -1 : 0);
    if (depth < 0 || (depth == 0 && std::string_view(" \n\t\r,;").find(sql[at]) != sql.npos)) {
      break;
    }
  }
  return at;
}

// Other dialects' spellings as PostgreSQL would have them, each in its own bytes.
std::string in_one_dialect(std::string sql) {
  std::ranges::replace(sql, '`', '"');
  const std::string lower = text::lower(sql);
  constexpr std::string_view word = "interval ";
  for (std::size_t at = lower.find(word); at != lower.npos; at = lower.find(word, at + 1)) {
    const std::size_t count = at + word.size();
    const std::size_t gap = end_of_term(lower, count);
    const std::size_t end = gap < lower.size() ? end_of_term(lower, gap + 1) : gap;
    const std::string unit = lower.substr(std::min(gap + 1, end), end - std::min(gap + 1, end));
    if (std::ranges::any_of(
            std::array{"second", "minute", "hour", "day", "week", "month", "quarter", "year"},
            [&unit](std::string_view name) { return unit.starts_with(name); })) {
      sql.replace(
          at, end - at,
          fmt::format("{:<{}}", fmt::format("i({},'{}')", sql.substr(count, gap - count), unit),
                      end - at));
      at = end;
    }
  }
  if (const std::size_t limit = lower.rfind("limit ");
      limit != lower.npos && lower.find_first_not_of("0123456789 ,;\n", limit + 6) == lower.npos) {
    sql.resize(limit);
  }
  return sql;
}

class QueryReading {
 public:
  /// The first `skipped` bytes of what was parsed are not the argument's.
  QueryReading(const Place& sql, std::string_view parsed, std::size_t skipped,
               const TimeContext& context, const Policy& policy)
      : sql_(sql),
        skipped_(skipped),
        evaluator_(parsed, context, policy),
        context_(context),
        policy_(policy) {}

  Query run(JsonValue tree) {
    walk(tree);
    is_whole_ = is_whole_ && std::ranges::none_of(query_.bounds, [this](const Value& bound) {
                  return unread_.contains(bound.parent);
                });
    // A year alone is not the range, beside a quarter or a week that we do not read.
    std::erase_if(query_.bounds, [this](Value& bound) {
      const Date first = bound.days.value_or(DateRange()).start.value_or(Date());
      const bool is_year = bound.days && bound.days->end >= first + 364;
      if (is_year && month_ && bound.end == Value::End::neither) {
        bound.days = {Date::first_of(first.year(), *month_),
                      Date::first_of(first.year(), *month_ + 1) - 1};
      }
      return is_year && !is_whole_;
    });
    query_.is_exact = query_.is_exact && is_whole_ && !is_by_date_ && query_.bounds.size() <= 2;
    return std::move(query_);
  }

 private:
  static bool has_key(JsonValue node, std::string_view key) {
    bool has_it = node.key() == key;
    for (const JsonValue child : node) {
      has_it = has_it || has_key(child, key);
    }
    return has_it;
  }

  static std::size_t first_byte(JsonValue node) {
    const auto own = node.key() == "location" ? node.integer() : std::nullopt;
    std::size_t first = own >= 0 ? static_cast<std::size_t>(*own) : std::string::npos;
    for (const JsonValue child : node) {
      first = std::min(first, first_byte(child));
    }
    return first;
  }

  void walk(JsonValue node) {
    const std::string_view kind = node.key();
    if (kind == "A_Expr" && compare(node)) {
      return;
    }
    if (kind == "BoolExpr" && node["boolop"].text() == "NOT_EXPR") {
      is_whole_ = false;
      return;
    }
    const std::size_t bounds = query_.bounds.size();
    const std::string name = sql::function_of(node).name;
    query_.is_exact = query_.is_exact || kind == "DeleteStmt" || kind == "UpdateStmt" ||
                      name == "sum" || name == "count" || name == "avg" || name.starts_with("uniq");
    // A row for each day can still be narrowed by its reader.
    for (const JsonValue target : kind == "targetList" ? node : JsonValue()) {
      const auto column = evaluator_.column_of(target["ResTarget"]["val"]);
      is_by_date_ = is_by_date_ || (column && (column->grain || names_time(column->name)));
    }
    for (const JsonValue child : node) {
      walk(child);
    }
    const bool is_choice = kind == "CaseExpr" || node["boolop"].text() == "OR_EXPR";
    is_whole_ = is_whole_ && (!is_choice || query_.bounds.size() == bounds);
  }

  static bool names_time(std::string_view column) {
    return discourse::key_named(column).all.has_any({Name::time, Name::day});
  }

  bool compare(JsonValue expression) {
    std::string sign(sql::operator_of(expression));
    JsonValue left = expression["lexpr"];
    JsonValue right = expression["rexpr"];
    if (!evaluator_.column_of(left) && evaluator_.column_of(right) && !sign.empty() &&
        sign != "<>") {
      std::swap(left, right);
      sign[0] = sign[0] == '<' ? '>' : (sign[0] == '>' ? '<' : sign[0]);
    }
    const sql::Function part = sql::function_of(left);
    const bool is_month = part.name == "month" || part.name == "tomonth" ||
                          (part.name == "extract" && sql::text_of(part.arguments.at(0)) == "month");
    if (const int month = is_month && sign == "=" ? evaluator_.number_of(right).value_or(0) : 0;
        month >= 1 && month <= 12 && !month_) {
      month_ = month;
      return true;
    }
    const auto column = evaluator_.column_of(left);
    const bool is_ordered = sign == "<" || sign == "<=" || sign == ">" || sign == ">=";
    bool is_read = false;
    if (const JsonValue ends = right["List"]["items"]; column && sign == "BETWEEN") {
      is_read = add(*column, ">=", ends.front());
      is_read = add(*column, "<=", ends.back()) && is_read;
    } else if (column && (is_ordered || sign == "=")) {
      is_read = add(*column, sign, right);
    }
    const bool may_be_of_time = column ? column->grain || names_time(column->name)
                                       : !part.name.empty() && !has_key(left, "agg_star");
    is_whole_ = is_whole_ && (is_read || !may_be_of_time);
    if (column && !is_read) {
      unread_.insert(sql_.path + column->name);
    }
    return is_read;
  }

  bool add(const sql::Column& column, std::string_view sign, JsonValue node) {
    constexpr std::size_t most_bounds = 16;
    const auto time = evaluator_.time_of(node);
    const std::string_view literal = sql::text_of(node);
    const auto spelled =
        time || literal.size() > 40 ? std::nullopt : value_spelled(literal, context_, policy_);
    // 2027 is as likely an amount.
    const bool is_number = time && (time->grain > calendar::Unit::day || node["A_Const"]["ival"]) &&
                           !column.grain && !names_time(column.name);
    if ((!time && !(spelled && spelled->is_impossible)) || is_number ||
        query_.bounds.size() >= most_bounds ||
        discourse::key_named(column.name).all.has(Name::birth)) {
      return false;
    }
    Value value{.place = place_of(node),
                .is_impossible = !time,
                .key = {.all = {Name::bound}},
                .parent = sql_.path + column.name,
                .form = Value::Form::query};
    if (time) {
      sql::Time whole = *time;
      whole.grain = std::max(time->grain, column.grain.value_or(time->grain));
      value.days = whole.days();
      value.clock = time->clock;
      value.zone = time->zone;
    }
    if (sign != "=") {
      value.end = sign.front() == '<' ? Value::End::end : Value::End::start;
      value.is_exclusive = sign.size() == 1;
    }
    // After a whole day is from the next. A column of unknown type may hold the day's later hours.
    if (sign == ">" && column.grain && value.days && !value.clock) {
      value.days->start = value.days->end = value.days->end.value() + 1;
      value.is_exclusive = false;
    }
    query_.bounds.push_back(std::move(value));
    return true;
  }

  Place place_of(JsonValue node) const {
    const std::string_view text = sql_.text;
    std::size_t begin = std::min(first_byte(node) - skipped_, text.size());
    std::size_t end = end_of_term(text, begin);
    for (const bool is_sum = !node["A_Const"]; is_sum && end < text.size() && text[end] == ' ';) {
      const std::size_t next = end_of_term(text, end + 1);
      const std::string word = text::lower(text.substr(end + 1, next - end - 1));
      if (std::ranges::count(std::array<std::string_view, 9>{"", "and", "or", "group", "order",
                                                             "limit", "then", "having", "union"},
                             word) > 0) {
        break;
      }
      end = next;
    }
    if (!sql::text_of(node).empty() && end - begin >= 2) {
      ++begin;
      --end;
    }
    return sql_.part({begin, end});
  }

  const Place& sql_;
  std::size_t skipped_;
  sql::Evaluator evaluator_;
  const TimeContext& context_;
  const Policy& policy_;
  Query query_;
  std::optional<int> month_;
  /// The columns that are compared with something that we cannot work out.
  std::set<std::string> unread_;
  /// Every condition on a time was read, and all must hold.
  bool is_whole_ = true;
  bool is_by_date_ = false;
};

}  // namespace

Query query_in(const Place& sql, const Key& name, const TimeContext& context,
               const Policy& policy) {
  const std::string opening = text::lower(text::prefix(text::trim(sql.text), 6));
  const bool is_statement = opening == "select" || opening.starts_with("with") ||
                            opening == "delete" || opening == "update" || opening.starts_with("--");
  if ((!is_statement && !name.head.has(Name::query)) ||
      (sql.text.find_first_of("<>=") == std::string::npos &&
       text::lower(sql.text).find("between") == std::string::npos)) {
    return {};
  }
  // The parser recurses, and no query that a model writes has so many terms.
  constexpr int most_signs = 400;
  if (std::ranges::count_if(sql.text, [](char byte) {
        return std::string_view("(+-*/|:").find(byte) != std::string_view::npos;
      }) > most_signs) {
    return {};
  }
  const std::string_view lead = is_statement ? "" : "select where ";
  const std::string parsed = std::string(lead) + in_one_dialect(sql.text);
  PgQueryParseResult result = pg_query_parse(parsed.c_str());
  const std::string tree = result.error == nullptr ? result.parse_tree : "";
  pg_query_free_parse_result(result);
  try {
    return QueryReading(sql, parsed, lead.size(), context, policy).run(JsonDocument(tree).root());
  } catch (const Error&) {
    return {};  // It is nested deeper than JSON may be.
  }
}

}  // namespace nowline::timeline
