#pragma once

#include <span>

#include "call/call.hpp"
#include "net/url.hpp"
#include "server/tracing.hpp"

// A call as an OpenTelemetry span, in the protocol buffers of OTLP.
namespace nowline::server {

struct SpanFacts {
  const call::Call& call;
  std::string_view provider;
  /// Null if there was none to send it to.
  const net::Url* upstream = nullptr;
  std::chrono::nanoseconds duration{};
};

/// Empty if its trace is not sampled.
std::string encoded_span(const SpanFacts& facts, const Tracing& tracing);

/// An ExportTraceServiceRequest.
std::string encoded_export(std::span<const std::string> spans, const Tracing& tracing);

/// The `partial_success` of an ExportTraceServiceResponse: how many spans were rejected, and why.
std::pair<std::int64_t, std::string> rejection_in(std::string_view response);

}  // namespace nowline::server
