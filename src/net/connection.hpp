#pragma once

#include <array>
#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "net/message_parser.hpp"

namespace nowline::net {

namespace asio = boost::asio;
using std::chrono::steady_clock;

template <class Value = void>
using Task = asio::awaitable<Value>;

/// The certificate authorities that upstreams are verified against: the system's, and `ca_file`.
class Trust {
 public:
  explicit Trust(const std::string& ca_file);
  ~Trust();

 private:
  friend class Connection;
  struct Context;

  std::unique_ptr<Context> context_;
};

/// A TCP or TLS connection that carries HTTP/1 messages. Each operation throws TransportError if
/// it fails, or if the connection is closed under it.
class Connection {
 public:
  /// `patience` is how long any one read or write may wait.
  Connection(asio::ip::tcp::socket socket, std::chrono::seconds patience);
  ~Connection();

  Task<> connect(std::string host, std::string port);
  Task<> start_tls(Trust& trust, std::string host);

  /// Begins a message, and reads as far as the end of its head, which has to come in one patience.
  Task<> read_head(MessageParser::Kind kind);
  /// Adds to the message's body at least one byte, unless it is complete.
  Task<> read_more();
  Message& message() { return parser_->message; }

  Task<> write(std::string_view first, std::string_view second = {}, std::string_view third = {});
  Task<> write(std::string_view head, std::span<const std::string_view> slices);
  Task<> write_chunk(std::string_view bytes);
  /// Without TLS. False if it would have to wait, or a write is under way.
  bool try_to_write(char byte);

  /// Stops sending, and reads on for a moment, so that the peer is not reset before it has read.
  Task<> linger();
  void close();

  /// Whether the peer has sent nothing since the last message, and has not closed.
  bool is_quiet();
  bool is_between_messages() const { return between_messages_; }
  int descriptor() { return socket_.native_handle(); }

  /// Closes it if an operation has waited too long. Polling this is cheaper than a timer for each.
  void enforce_deadline(steady_clock::time_point now);
  bool timed_out() const { return timed_out_; }

 private:
  struct Tls;

  Task<> write_all(std::vector<asio::const_buffer> buffers);
  Task<> read_until(bool head);
  void read_what_has_come(bool head);
  void take(std::string_view bytes);
  std::size_t parse(std::string_view bytes);

  asio::ip::tcp::socket socket_;
  std::unique_ptr<Tls> tls_;
  std::unique_ptr<MessageParser> parser_;
  std::string unparsed_;
  /// Small, since thousands of streams each wait with two.
  std::array<char, 1024> buffer_{};
  std::chrono::seconds patience_;
  steady_clock::time_point deadline_ = steady_clock::time_point::max();
  bool timed_out_ = false;
  bool closed_ = false;
  bool is_writing_ = false;
  bool between_messages_ = true;
};

}  // namespace nowline::net
