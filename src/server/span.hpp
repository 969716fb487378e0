#pragma once

#include <span>

#include "call/call.hpp"
#include "net/url.hpp"

// A call as an OpenTelemetry span, in the protocol buffers of OTLP.
namespace nowline::server {

struct SpanFacts {
  const call::Call& call;
  std::string_view provider;
  /// Null if there was none to send it to.
  const net::Url* upstream = nullptr;
  std::chrono::nanoseconds duration{};
};

/// Empty if the caller's `traceparent` says that its trace is not sampled.
std::string encoded_span(const SpanFacts& facts);

/// An ExportTraceServiceRequest.
std::string encoded_export(std::span<const std::string> spans, std::string_view service_name);

}  // namespace nowline::server
