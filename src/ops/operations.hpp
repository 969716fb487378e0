#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "language/json.hpp"
#include "nowline/error.hpp"
#include "ops/service.hpp"

// Each operation once. The command line, batch mode and the HTTP API are all made from this list.
namespace nowline::ops {

struct Parameter {
  enum class Type {
    string,
    integer,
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

struct Operation {
  std::string_view name;
  std::string_view summary;
  std::string_view examples;
  std::vector<Parameter> parameters;
  Result (*handler)(Request&);
};

const std::vector<Operation>& operations();

/// Runs a request, given as a JSON object. With no `name`, its field `op` names the operation.
/// Throws Error.
Result run(Service& service, std::string_view request, std::string_view name = {});

std::string error_text(std::string_view code, std::string_view message);

}  // namespace nowline::ops
