#include "cli/arguments.hpp"

#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "cli/files.hpp"
#include "cli/print.hpp"
#include "ops/setting_values.hpp"
#include "text/text.hpp"

namespace nowline::cli {
namespace {

using ops::Parameter;

std::string field_json(const Parameter& parameter, const std::string& value) {
  using enum Parameter::Type;
  text::require_readable(value);
  if (parameter.type == integer) {
    return std::to_string(ops::number_from(value, 0, std::numeric_limits<int>::max()));
  }
  if (parameter.type == string || parameter.type == source ||
      (parameter.type == range && !value.starts_with('{'))) {
    return json_string(value);
  }
  if (parse_json(value).is_discarded()) {
    throw Error(ErrorCode::invalid_request,
                fmt::format("The {} must be {}, and {} is not one.", parameter.name,
                            parameter.type == number
                                ? "a number"
                                : (parameter.type == list ? "a JSON list" : "a JSON object"),
                            text::quoted(value)));
  }
  return value;
}

}  // namespace

ops::Result run_operation(ops::Service& service, std::string_view name, Arguments& arguments,
                          const ops::Handler& instead) {
  std::vector<std::string> fields;
  for (const Parameter& parameter : ops::operation_named(name).parameters) {
    const bool is_content = parameter.required &&
                            (parameter.name == "text" || parameter.type != Parameter::Type::string);
    if (is_content &&
        (arguments.fields.contains(parameter.name) ? arguments.fields[parameter.name] == "-"
                                                   : isatty(STDIN_FILENO) == 0)) {
      arguments.fields[parameter.name] = read_text("-");
    }
    if (const auto given = arguments.fields.find(parameter.name); given != arguments.fields.end()) {
      fields.push_back(
          fmt::format("\"{}\":{}", parameter.name, field_json(parameter, given->second)));
    }
  }
  return ops::run(service, fmt::format("{{{}}}", fmt::join(fields, ",")), name, instead);
}

int show(std::string_view operation, const ops::Result& result, const Arguments& arguments) {
  fmt::print("{}", arguments.json ? result.text() + '\n' : for_a_person(operation, result));
  if (!arguments.json && operation == "prepare") {
    fmt::print(stderr, "id {}\n", result.fields["id"].get<std::string>());
    for (const Json& failure : result.fields.value("failures", Json::array())) {
      fmt::print(stderr, "nowline: {}\n", failure.get<std::string>());
    }
  }
  return result.negative ? 1 : 0;
}

}  // namespace nowline::cli
