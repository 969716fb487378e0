#include "adapters/mcp.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "adapters/tools.hpp"
#include "json/tree.hpp"
#include "text/text.hpp"

namespace nowline::adapters {
namespace {

constexpr std::array<std::string_view, 4> handshake_versions = {"2025-11-25", "2025-06-18",
                                                                "2025-03-26", "2024-11-05"};
constexpr std::string_view stateless_version = "2026-07-28";

constexpr int parse_error = -32700;
constexpr int invalid_request = -32600;
constexpr int method_not_found = -32601;
constexpr int invalid_params = -32602;
constexpr int header_mismatch = -32020;
constexpr int unsupported_version = -32022;

struct RpcError : std::runtime_error {
  RpcError(int error_code, const std::string& message, int status = 400)
      : std::runtime_error(message), code(error_code), http_status(status) {}

  int code;
  int http_status;
};

bool has_handshake(std::string_view version) {
  return std::ranges::find(handshake_versions, version) != handshake_versions.end();
}

JsonValue version_in(JsonValue message) {
  return message["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"];
}

Json server_info() {
  return {{"name", "nowline"}, {"version", NOWLINE_VERSION}};
}

// From 2026-07-28 each request says for itself what a handshake used to, and HTTP repeats some of
// it.
void require_envelope(JsonValue message, const http::Headers* headers) {
  if (!version_in(message).is_string() ||
      !message["params"]["_meta"]["io.modelcontextprotocol/clientCapabilities"]) {
    throw RpcError(invalid_params,
                   "params._meta needs io.modelcontextprotocol/protocolVersion and "
                   "io.modelcontextprotocol/clientCapabilities.");
  }
  const std::string_view method = message["method"].text();
  if (headers != nullptr &&
      ((*headers)["mcp-protocol-version"] != version_in(message).text() ||
       (*headers)["mcp-method"] != method ||
       (method == "tools/call" && (*headers)["mcp-name"] != message["params"]["name"].text()))) {
    throw RpcError(header_mismatch,
                   "MCP-Protocol-Version, Mcp-Method and Mcp-Name must match the body.");
  }
  if (version_in(message).text() != stateless_version) {
    throw RpcError(unsupported_version, "Unsupported protocol version");
  }
}

Json call(ops::Service& service, JsonValue parameters, const http::Headers* headers,
          const ops::Caller& caller) {
  const auto given = [headers](std::string_view name) {
    return json::null_if_empty(std::string(headers != nullptr ? (*headers)[name] : ""));
  };
  try {
    const Json fields = call_tool(
        parameters["name"].text(), parameters["arguments"] ? parameters["arguments"].raw() : "",
        [&] {
          return ops::Context::of(
              service,
              {.time_zone = given("x-nowline-time-zone"), .locale = given("x-nowline-locale")},
              caller);
        });
    const bool failed = fields.contains("error");
    Json reply = {
        {"content", Json::array({{{"type", "text"},
                                  {"text", to_plain_text(failed ? fields["error"] : fields)}}})},
        {"isError", failed}};
    if (!failed) {
      reply["structuredContent"] = fields;
    }
    return reply;
  } catch (const Error& error) {
    throw RpcError(invalid_params, error.what(), 200);
  }
}

Json result_of(ops::Service& service, JsonValue message, bool stateless,
               const http::Headers* headers, const ops::Caller& caller) {
  const std::string_view method = message["method"].text();
  const Json capabilities = {{"tools", Json::object()}};
  if (method == "tools/call") {
    return call(service, message["params"], headers, caller);
  }
  if (method == "tools/list") {
    return {{"tools", tool_definitions(service, caller, "mcp")}};
  }
  if (stateless && method == "server/discover") {
    return {{"supportedVersions", Json::array({stateless_version})},
            {"capabilities", capabilities}};
  }
  if (!stateless && method == "initialize") {
    const std::string_view asked = message["params"]["protocolVersion"].text();
    return {{"protocolVersion", has_handshake(asked) ? asked : handshake_versions[0]},
            {"capabilities", capabilities},
            {"serverInfo", server_info()}};
  }
  if (!stateless && method == "ping") {
    return Json::object();
  }
  throw RpcError(method_not_found, "Method not found: " + text::quoted(method),
                 stateless ? 404 : 200);
}

McpReply answer_one(ops::Service& service, JsonValue message, const http::Headers* headers,
                    const ops::Caller& caller) {
  const JsonValue id = message["id"];
  const bool has_id = id.is_string() || id.integer();
  const auto reply = [&](const char* key, const Json& value) {
    return fmt::format(R"({{"jsonrpc":"2.0","id":{},"{}":{}}})", has_id ? id.raw() : "null", key,
                       to_text(value));
  };
  try {
    const bool is_response = !message["result"].is_missing() || message["error"];
    if (message["jsonrpc"].text() != "2.0" ||
        (!is_response && (!message["method"].is_string() || (!has_id && !id.is_missing())))) {
      throw RpcError(invalid_request, "It is not a JSON-RPC 2.0 message.");
    }
    if (is_response || !has_id) {
      return {"", 202};
    }

    const std::string_view stated = headers != nullptr ? (*headers)["mcp-protocol-version"] : "";
    const bool stateless = version_in(message) || message["method"].text() == "server/discover" ||
                           (!stated.empty() && !has_handshake(stated));
    if (stateless) {
      require_envelope(message, headers);
    }
    Json result = result_of(service, message, stateless, headers, caller);
    if (stateless) {
      result.update({{"resultType", "complete"},
                     {"_meta", {{"io.modelcontextprotocol/serverInfo", server_info()}}}});
    }
    if (stateless && !result.contains("content")) {
      // The list gains a tool when the first collection is made.
      result.update({{"ttlMs", 60'000}, {"cacheScope", "private"}});
    }
    return {reply("result", result)};
  } catch (const RpcError& error) {
    Json fields = {{"code", error.code}, {"message", error.what()}};
    if (error.code == unsupported_version) {
      fields["data"] = {{"supported", Json::array({stateless_version})},
                        {"requested", version_in(message).text()}};
    }
    return {reply("error", fields), error.http_status};
  }
}

}  // namespace

McpReply answer_mcp(ops::Service& service, std::string_view message, const http::Headers* headers,
                    const ops::Caller& caller) {
  const auto unreadable = [](const char* cause) {
    return McpReply{to_text({{"jsonrpc", "2.0"},
                             {"id", nullptr},
                             {"error", {{"code", parse_error}, {"message", cause}}}}),
                    400};
  };
  try {
    text::require_readable(message);
    const JsonDocument document(message);
    const JsonValue root = document.value();
    if (root.is_missing()) {
      return unreadable("The message is not JSON.");
    }
    if (!root.is_array() || root.empty()) {
      return answer_one(service, root, headers, caller);
    }

    // Only 2025-03-26 has batches.
    std::vector<std::string> replies;
    for (const JsonValue one : root) {
      replies.push_back(answer_one(service, one, headers, caller).json);
    }
    std::erase(replies, "");
    return replies.empty() ? McpReply{"", 202}
                           : McpReply{fmt::format("[{}]", fmt::join(replies, ","))};
  } catch (const Error& error) {
    return unreadable(error.what());
  }
}

}  // namespace nowline::adapters
