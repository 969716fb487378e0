#pragma once

#include "ops/call_request.hpp"

namespace nowline::ops {

struct McpReply {
  /// Empty for a notification.
  std::string json;
  int http_status = 200;
};

/// Answers one JSON-RPC message of either era. Nothing is kept between messages, so there are no
/// sessions. `header` is empty on stdio.
McpReply answer_mcp(Service& service, std::string_view message, const HeaderLookup& header = {});

}  // namespace nowline::ops
