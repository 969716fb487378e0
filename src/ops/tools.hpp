#pragma once

#include "ops/operations.hpp"

// A few operations as tools for a model, through MCP or a provider's function calling.
namespace nowline::ops {

/// `format` is "mcp", "openai-chat", "openai-responses" or "anthropic". Throws Error otherwise.
Json tool_definitions(Service& service, std::string_view format);

struct ToolResult {
  Json fields;
  /// Then `fields` has an `error` that tells the model what to do.
  bool failed = false;
};

/// Throws Error only if there is no such tool. `context` holds any of as_of, time_zone, locale and
/// policy.
ToolResult call_tool(Service& service, std::string_view name, const Json& arguments, Json context);

}  // namespace nowline::ops
