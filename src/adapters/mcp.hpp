#pragma once

#include "ops/caller.hpp"
#include "ops/service.hpp"

namespace nowline::adapters {

struct McpReply {
  /// Empty for a notification.
  std::string json;
  int http_status = 200;
};

/// Answers one JSON-RPC message of either era. Nothing is kept between messages, so there are no
/// sessions. `headers` are null on stdio.
McpReply answer_mcp(ops::Service& service, std::string_view message,
                    const http::Headers* headers = nullptr, const ops::Caller& caller = {});

}  // namespace nowline::adapters
