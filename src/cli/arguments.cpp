#include "cli/arguments.hpp"

#include <cstdio>

#include <unistd.h>

#include "adapters/operations.hpp"
#include "cli/print.hpp"
#include "files/text_file.hpp"
#include "settings/values.hpp"

namespace nowline::cli {
namespace {

using enum json::Type;

std::string field_json(const json::Schema& parameter, const std::string& value) {
  text::require_readable(value);
  if (parameter.type == integer) {
    return std::to_string(number_from(value, 0, std::numeric_limits<int>::max()));
  }
  if (parameter.type == string || parameter.type == source) {
    return json_string(value);
  }
  if (JsonDocument(value).value().is_missing()) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("The {} must be {}, and {} is not one.", parameter.key,
                            parameter.type == number
                                ? "a number"
                                : (parameter.type == array ? "a JSON list" : "a JSON object"),
                            text::quoted(value)));
  }
  return value;
}

}  // namespace

std::string request_of(std::string_view operation, Arguments& arguments) {
  std::vector<std::string> fields;
  for (const json::Schema& parameter : adapters::operation_named(operation).parameters) {
    const std::string_view key = parameter.key;
    const bool is_answer = operation == "check" && key == "text" &&
                           !arguments.fields.contains("messages") &&
                           !arguments.fields.contains("tool_calls");
    const bool is_content =
        is_answer || (parameter.required && (key == "text" || parameter.type != string));
    if (is_content && (arguments.fields.contains(key) ? arguments.fields[key] == "-"
                                                      : isatty(STDIN_FILENO) == 0)) {
      arguments.fields[key] = files::read_text("-");
    }
    if (arguments.fields.contains(key)) {
      fields.push_back(fmt::format("\"{}\":{}", key, field_json(parameter, arguments.fields[key])));
    }
  }
  return fmt::format("{{{}}}", fmt::join(fields, ","));
}

int show(const ops::Result& result, const Arguments& arguments) {
  const std::string lines = arguments.json ? "" : for_a_person(result);
  const std::string_view shown = arguments.json ? result.json : lines;
  std::fwrite(shown.data(), 1, shown.size(), stdout);
  std::fputs(arguments.json ? "\n" : "", stdout);
  return result.negative ? 1 : 0;
}

int run_and_show(ops::Service& service, std::string_view operation, Arguments& arguments) {
  return show(adapters::run(service, request_of(operation, arguments), operation), arguments);
}

}  // namespace nowline::cli
