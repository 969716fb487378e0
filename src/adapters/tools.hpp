#pragma once

#include "ops/operation.hpp"

// A few operations as tools for a model, through MCP or a provider's function calling.
namespace nowline::adapters {

/// `format` is "mcp" or a protocol's name. Throws Error otherwise.
Json tool_definitions(ops::Service& service, const ops::Caller& caller, std::string_view format);

/// Gives the tool's fields, or an `error` that tells the model what to do. Throws Error only if
/// there is no such tool.
Json call_tool(std::string_view name, std::string_view arguments,
               const std::function<ops::Context()>& context);

struct Tools {
  static constexpr ops::About about{"tools", "Give the time tools as function definitions",
                                    "nowline tools --format anthropic"};
  static std::string_view format_help();
  std::optional<std::string> format;
  NOWLINE_PARAMETERS((format, format_help()))

  struct Result {
    std::vector<json::Object> tools;
    NOWLINE_FIELDS(tools)
  };
  Result run(ops::Context& context) const;
};

struct CallTool {
  static constexpr ops::About about{
      "call_tool", "Run a model's call of one of those tools",
      R"(nowline call_tool resolve_time --arguments '{"expression": "next Friday"}')"};
  std::string name;
  std::optional<json::Source> arguments;
  NOWLINE_PARAMETERS((name, "The tool's name"),
                     (arguments, "Its arguments, as an object or as the model's JSON text"))

  struct Result {
    std::string content;
    bool is_error = false;
    NOWLINE_FIELDS(content, is_error)
    bool is_negative() const { return is_error; }
  };
  Result run(ops::Context& context) const;
};

}  // namespace nowline::adapters
