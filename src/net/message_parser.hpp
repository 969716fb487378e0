#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "http/headers.hpp"

namespace nowline::net {

/// The other side broke the protocol, or the connection broke.
class TransportError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An HTTP/1 request or response, as far as it has been read.
struct Message {
  std::string method;
  std::string target;
  int status = 0;
  std::string reason;
  bool is_http_1_0 = false;
  http::Headers headers;
  std::optional<std::uint64_t> content_length;
  bool keep_alive = false;

  /// What has come of the body and has not been taken out.
  std::string body;
  bool has_head = false;
  bool is_complete = false;
};

/// Beast's parser, fed from a buffer of ours. Throws TransportError.
class MessageParser {
 public:
  enum class Kind { request, response, response_without_body };

  static constexpr std::uint32_t largest_head = 64 * 1024;

  static std::unique_ptr<MessageParser> create(Kind kind);
  virtual ~MessageParser() = default;

  /// Gives how many bytes it has used. It stops after the head, and at the message's end.
  virtual std::size_t feed(std::string_view bytes) = 0;
  virtual void end_of_input() = 0;

  Message message;
};

}  // namespace nowline::net
