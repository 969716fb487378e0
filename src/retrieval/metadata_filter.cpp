#include "retrieval/metadata_filter.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "nowline/error.hpp"
#include "retrieval/document.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {
namespace {

using Test = std::function<bool(const Json&)>;

std::optional<double> number_in(const Json& value) {
  const std::string text = to_plain_text(value);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

// Either may be a list, of which any element will do.
bool is_one_of(const Json& value, const Json& wanted) {
  if (value.is_array() || wanted.is_array()) {
    const Json& other = value.is_array() ? wanted : value;
    return std::ranges::any_of(value.is_array() ? value : wanted,
                               [&](const Json& one) { return is_one_of(one, other); });
  }
  // A CSV file's values are all text, so 7 and "7" are the same.
  return value == wanted || to_plain_text(value) == to_plain_text(wanted);
}

Test time_test(bool before, const Json& wanted, const TimeContext& context, const Policy& policy) {
  const Instant limit = read_time(wanted, !before, context, policy);
  return [=](const Json& value) {
    try {
      return (read_time(value, false, context, policy) < limit) == before;
    } catch (const Error&) {
      return false;
    }
  };
}

Test test_of(const std::string& name, const Json& wanted, const TimeContext& context,
             const Policy& policy) {
  static const std::map<std::string, std::string> opposites = {{"is not", "is"},
                                                               {"!=", "is"},
                                                               {"≠", "is"},
                                                               {"not in", "is"},
                                                               {"not contains", "contains"},
                                                               {"not empty", "empty"},
                                                               {"not null", "empty"}};
  static const std::map<std::string, bool (*)(double, double)> comparisons = {
      {"<", [](double one, double other) { return one < other; }},
      {">", [](double one, double other) { return one > other; }},
      {"<=", [](double one, double other) { return one <= other; }},
      {"≤", [](double one, double other) { return one <= other; }},
      {">=", [](double one, double other) { return one >= other; }},
      {"≥", [](double one, double other) { return one >= other; }}};

  if (opposites.contains(name)) {
    return std::not_fn(test_of(opposites.at(name), wanted, context, policy));
  }
  if (name == "is" || name == "=" || name == "in") {
    return [wanted](const Json& value) { return is_one_of(value, wanted); };
  }
  if (name == "empty" || name == "null") {
    return [](const Json& value) { return value.empty() || to_plain_text(value).empty(); };
  }
  if (name == "contains" || name == "start with" || name == "end with") {
    return [name, part = to_plain_text(wanted)](const Json& value) {
      const std::string text = value.is_null() ? "" : to_plain_text(value);
      return name == "contains"
                 ? text.find(part) != std::string::npos
                 : (name == "start with" ? text.starts_with(part) : text.ends_with(part));
    };
  }
  if (name == "before" || name == "after") {
    return time_test(name == "before", wanted, context, policy);
  }
  if (const auto limit = number_in(wanted); limit && comparisons.contains(name)) {
    return [compare = comparisons.at(name), limit](const Json& value) {
      return number_in(value) && compare(*number_in(value), *limit);
    };
  }
  throw Error(ErrorCode::invalid_request,
              fmt::format("The filter cannot test {} {}. The operators are: is, is not, in, not "
                          "in, contains, not contains, start with, end with, empty, not empty, "
                          "before, after, and for numbers <, <=, > and >=.",
                          text::quoted(name), text::quoted(to_plain_text(wanted))));
}

Test all_of(std::vector<Test> tests) {
  return [each = std::move(tests)](const Json& value) {
    return std::ranges::all_of(each, [&value](const Test& test) { return test(value); });
  };
}

}  // namespace

MetadataFilter read_metadata_filter(const Json& filter, const TimeContext& context,
                                    const Policy& policy) {
  if (!filter.is_object()) {
    throw Error(ErrorCode::invalid_request, R"(A filter is an object, such as {"region": "EU"}.)");
  }
  std::vector<Test> tests;
  for (const auto& [field, wanted] : filter.get_ref<const Json::object_t&>()) {
    std::vector<Test> parts;
    if (field == "$or" || field == "$and") {
      // One of them holds if not all of them fail.
      for (const Json& inner : wanted) {
        const Test test = read_metadata_filter(inner, context, policy);
        parts.push_back(field == "$or" ? std::not_fn(test) : test);
      }
      tests.push_back(field == "$or" ? std::not_fn(all_of(parts)) : all_of(parts));
      continue;
    }
    const Json operations = wanted.is_object() ? wanted : Json{{"is", wanted}};
    for (const auto& [name, operand] : operations.get_ref<const Json::object_t&>()) {
      parts.push_back(test_of(name, operand, context, policy));
    }
    tests.emplace_back([name = field, test = all_of(parts)](const Json& metadata) {
      return test(metadata.value(name, Json()));
    });
  }
  return all_of(tests);
}

}  // namespace nowline::retrieval
