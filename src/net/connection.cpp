#include "net/connection.hpp"

#include <cstdlib>
#include <filesystem>

#include <boost/asio/connect.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <fmt/format.h>

#include "nowline/error.hpp"

namespace nowline::net {
namespace {

using boost::system::error_code;

constexpr std::chrono::seconds connect_patience{10};
constexpr std::chrono::seconds linger_patience{2};
constexpr auto never = steady_clock::time_point::max();

auto into(error_code& error) {
  return asio::redirect_error(asio::use_awaitable, error);
}

void require(const error_code& error) {
  if (error) {
    throw TransportError(error.message());
  }
}

}  // namespace

struct Trust::Context {
  asio::ssl::context ssl{asio::ssl::context::tls_client};
};

Trust::Trust(const std::string& ca_file) : context_(std::make_unique<Context>()) {
  asio::ssl::context& ssl = context_->ssl;
  ssl.set_verify_mode(asio::ssl::verify_peer);
  ssl.set_default_verify_paths();
  // A release brings Debian's OpenSSL to systems that keep their authorities elsewhere.
  if (std::getenv("SSL_CERT_FILE") == nullptr &&
      !std::filesystem::exists(X509_get_default_cert_file())) {
    for (const char* bundle :
         {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
          "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
      if (std::filesystem::exists(bundle) &&
          SSL_CTX_load_verify_file(ssl.native_handle(), bundle) == 1) {
        break;
      }
    }
  }
  SSL_CTX_set_min_proto_version(ssl.native_handle(), TLS1_2_VERSION);
  if (!ca_file.empty() && SSL_CTX_load_verify_file(ssl.native_handle(), ca_file.c_str()) != 1) {
    throw Error(ErrorCode::invalid_setting, "Cannot read PEM certificates from " + ca_file + ".");
  }
}

Trust::~Trust() = default;

struct Connection::Tls {
  asio::ssl::stream<asio::ip::tcp::socket&> stream;
};

Connection::Connection(asio::ip::tcp::socket socket, std::chrono::seconds patience)
    : socket_(std::move(socket)), patience_(patience) {
  error_code not_open_yet;
  socket_.set_option(asio::ip::tcp::no_delay(true), not_open_yet);
}

Connection::~Connection() = default;

Task<> Connection::connect(std::string host, std::string port) {
  error_code error;
  asio::ip::tcp::resolver resolver(socket_.get_executor());
  const auto endpoints = co_await resolver.async_resolve(host, port, into(error));
  require(closed_ ? asio::error::operation_aborted : error);

  deadline_ = steady_clock::now() + std::min(patience_, connect_patience);
  co_await asio::async_connect(socket_, endpoints, into(error));
  require(error);
  socket_.set_option(asio::ip::tcp::no_delay(true), error);
}

Task<> Connection::start_tls(Trust& trust, std::string host) {
  tls_ = std::make_unique<Tls>(Tls{{socket_, trust.context_->ssl}});
  SSL* ssl = tls_->stream.native_handle();
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host.c_str()) != 1) {
    SSL_set1_host(ssl, host.c_str());
    SSL_set_tlsext_host_name(ssl, host.c_str());
  }

  error_code error;
  deadline_ = steady_clock::now() + std::min(patience_, connect_patience);
  co_await tls_->stream.async_handshake(asio::ssl::stream_base::client, into(error));
  if (const long result = SSL_get_verify_result(ssl); result != X509_V_OK) {
    throw TransportError(
        fmt::format("its certificate is not trusted ({})", X509_verify_cert_error_string(result)));
  }
  require(error);
}

// Parses what has come, as far as the end of the head if that has not been seen yet.
std::size_t Connection::parse(std::string_view bytes) {
  const Message& parsed = message();
  const bool had_head = parsed.has_head;
  std::size_t used = 0;
  while (used < bytes.size() && !parsed.is_complete && parsed.has_head == had_head) {
    const std::size_t step = parser_->feed(bytes.substr(used));
    if (step == 0) {
      break;
    }
    used += step;
  }
  return used;
}

void Connection::take(std::string_view bytes) {
  if (unparsed_.empty()) {
    unparsed_ = bytes.substr(parse(bytes));
  } else {
    unparsed_.erase(0, parse(unparsed_.append(bytes)));
  }
}

// Without waiting, into room that the thread shares.
void Connection::read_what_has_come(bool head) {
  thread_local std::vector<char> shared(std::size_t{256} << 10U);
  const Message& parsed = message();
  const ssize_t more =
      parsed.is_complete ? 0 : recv(descriptor(), shared.data(), shared.size(), MSG_DONTWAIT);
  const std::string_view bytes(shared.data(), static_cast<std::size_t>(std::max<ssize_t>(more, 0)));
  if (head && parsed.has_head) {
    unparsed_ += bytes;
  } else {
    take(bytes);
  }
}

Task<> Connection::read_until(bool head) {
  const Message& parsed = message();
  const std::size_t body_size = parsed.body.size();
  unparsed_.erase(0, parse(unparsed_));
  deadline_ = steady_clock::now() + patience_;

  while (!parsed.is_complete && (head ? !parsed.has_head : parsed.body.size() == body_size)) {
    error_code error;
    std::size_t size = 0;
    if (tls_) {
      size = co_await tls_->stream.async_read_some(asio::buffer(buffer_), into(error));
    } else {
      size = co_await socket_.async_read_some(asio::buffer(buffer_), into(error));
    }
    if (error == asio::error::eof || error == asio::ssl::error::stream_truncated) {
      parser_->end_of_input();
      break;
    }
    require(error);

    between_messages_ = false;
    take({buffer_.data(), size});
    if (size == buffer_.size() && !tls_) {
      read_what_has_come(head);
    }
    if (!head && unparsed_.size() > MessageParser::largest_head) {
      throw TransportError("a chunk's header is too long");
    }
  }
  deadline_ = never;
  if (unparsed_.empty()) {
    std::string().swap(unparsed_);
  }
}

Task<> Connection::read_head(MessageParser::Kind kind) {
  parser_ = MessageParser::create(kind);
  between_messages_ = unparsed_.empty();
  return read_until(true);
}

Task<> Connection::read_more() {
  return read_until(false);
}

Task<> Connection::write(std::string_view first, std::string_view second, std::string_view third) {
  return write_all({asio::buffer(first), asio::buffer(second), asio::buffer(third)});
}

Task<> Connection::write(std::string_view head, std::span<const std::string_view> slices) {
  std::vector<asio::const_buffer> buffers = {asio::buffer(head)};
  buffers.reserve(slices.size() + 1);
  for (const std::string_view slice : slices) {
    buffers.push_back(asio::buffer(slice));
  }
  return write_all(std::move(buffers));
}

Task<> Connection::write_all(std::vector<asio::const_buffer> buffers) {
  std::erase_if(buffers, [](const asio::const_buffer& one) { return one.size() == 0; });
  is_writing_ = true;
  for (std::span<asio::const_buffer> left = buffers; !left.empty();) {
    error_code error;
    std::size_t written = 0;
    deadline_ = steady_clock::now() + patience_;
    if (tls_) {
      written = co_await tls_->stream.async_write_some(left, into(error));
    } else {
      written = co_await socket_.async_write_some(left, into(error));
    }
    require(error);
    for (; !left.empty() && written >= left.front().size(); left = left.subspan(1)) {
      written -= left.front().size();
    }
    if (!left.empty()) {
      left.front() += written;
    }
  }
  deadline_ = never;
  is_writing_ = false;
}

bool Connection::try_to_write(char byte) {
  return !is_writing_ && ::send(descriptor(), &byte, 1, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}

Task<> Connection::write_chunk(std::string_view bytes) {
  const std::string size = fmt::format("{:x}\r\n", bytes.size());
  co_await write(size, bytes, "\r\n");
}

Task<> Connection::linger() {
  error_code error;
  socket_.shutdown(asio::ip::tcp::socket::shutdown_send, error);
  deadline_ = steady_clock::now() + linger_patience;
  for (std::vector<char> unwanted(std::size_t{16} << 10U); !error;) {
    co_await socket_.async_read_some(asio::buffer(unwanted), into(error));
  }
}

void Connection::close() {
  error_code already_closed;
  socket_.close(already_closed);
  closed_ = true;
}

bool Connection::is_quiet() {
  char byte = 0;
  return unparsed_.empty() && recv(descriptor(), &byte, 1, MSG_PEEK | MSG_DONTWAIT) < 0 &&
         errno == EAGAIN;
}

void Connection::enforce_deadline(steady_clock::time_point now) {
  if (now > deadline_) {
    timed_out_ = true;
    close();
  }
}

}  // namespace nowline::net
