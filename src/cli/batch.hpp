#pragma once

#include "ops/service.hpp"

namespace nowline::cli {

/// Answers each line of stdin with one line on stdout, until stdin ends. Blank lines get no answer.
void run_batch(ops::Service& service);
/// Likewise for the messages of an MCP client.
void run_mcp(ops::Service& service);

}  // namespace nowline::cli
