#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "audit/json.hpp"
#include "nowline/error.hpp"
#include "ops/service.hpp"

// Each operation once. The command line, batch mode and the HTTP API are all made from this list.
namespace nowline::ops {

struct Parameter {
  enum class Type {
    string,
    integer,
    number,
    boolean,
    object,
    list,
    /// A file's text, or the JSON object that it would hold.
    source,
    /// A JSON object whose bytes pass through as they were.
    document,
    /// {"start", "end"}, or an expression.
    range,
  };

  std::string_view name;
  Type type = Type::string;
  bool required = false;
  std::string_view help;
};

/// Every operation takes these too.
constexpr std::array<Parameter, 4> context_parameters = {{
    {"as_of", Parameter::Type::string, false, "An RFC 3339 instant to use in place of the clock"},
    {"time_zone", Parameter::Type::string, false, "The user's IANA zone or UTC offset"},
    {"locale", Parameter::Type::string, false, "The user's language and region, such as zh-CN"},
    {"policy", Parameter::Type::object, false, "Conventions, such as week_start and prefer"},
}};

/// A request whose fields have been checked against its operation's parameters.
struct Request {
  Service& service;
  std::string_view source;
  Json fields;
  Instant received_at;
  TimeContext context;
  Policy policy;

  bool has(const char* name) const { return fields.contains(name); }
  /// Empty if it was left out.
  std::string_view text(const char* name) const;
  /// A boolean, which is false if it was left out.
  bool is_set(const char* name) const { return fields.value(name, false); }
  /// Throws Error if it is not from `least` to `most`.
  double number(const char* name, double usual, double least, double most) const;
  /// A list that must hold only strings.
  std::vector<std::string> strings(const char* name) const;
  /// A document's own bytes.
  std::string_view document(const char* name) const;
};

struct Result {
  Json fields;
  /// A refusal or a finding, for which the command line exits with 1.
  bool negative = false;
  /// One more field, whose JSON must not be spelled anew.
  std::string_view document_name;
  std::string document;

  std::string text() const;
};

using Handler = std::function<Result(Request&)>;

struct Operation {
  std::string_view name;
  std::string_view summary;
  std::string_view examples;
  std::vector<Parameter> parameters;
  /// The result's fields, in the notation of data/api/types.txt.
  std::string_view gives;
  Result (*handler)(Request&);
};

const std::vector<Operation>& operations();
/// Throws Error, naming them all.
const Operation& operation_named(std::string_view name);

/// Runs a request, given as a JSON object. With no `name`, its field `op` names the operation.
/// `instead` takes the place of its handler. Throws Error.
Result run(Service& service, std::string_view request, std::string_view name = {},
           const Handler& instead = {});

/// An error that points at its causes.
class ErrorWithFindings : public Error {
 public:
  ErrorWithFindings(ErrorCode error_code, const std::string& message, Json list)
      : Error(error_code, message), findings(std::move(list)) {}

  Json findings;
};

std::string error_text(std::string_view code, std::string_view message);
/// Any exception as a failure's JSON. `where` goes before its message.
std::string error_text(const std::exception& error, std::string_view where = {});

}  // namespace nowline::ops
