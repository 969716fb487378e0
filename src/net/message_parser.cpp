#include "net/message_parser.hpp"

#include <limits>
#include <utility>

#include <boost/beast/http/basic_parser.hpp>

namespace nowline::net {
namespace {

namespace http = boost::beast::http;
using boost::beast::error_code;
using boost::beast::string_view;

template <bool is_request>
class Parser final : public MessageParser, http::basic_parser<is_request> {
 public:
  explicit Parser(bool without_body) {
    this->header_limit(largest_head);
    this->body_limit(std::numeric_limits<std::uint64_t>::max());
    this->skip(without_body);
  }

  std::size_t feed(std::string_view bytes) override {
    error_code error;
    this->eager(this->is_header_done());
    const std::size_t used = this->put(boost::asio::buffer(bytes.data(), bytes.size()), error);
    update(error == http::error::need_more ? error_code() : error);
    return used;
  }

  void end_of_input() override {
    error_code error = http::error::end_of_stream;
    if (this->got_some()) {
      this->put_eof(error);
    }
    update(error);
  }

 private:
  void update(error_code error) {
    if (error) {
      throw TransportError(error.message());
    }
    message.is_complete = this->is_done();
    if (this->is_header_done() && !message.has_head) {
      message.has_head = true;
      message.keep_alive = this->keep_alive();
      if (const auto length = this->content_length()) {
        message.content_length = *length;
      }
    }
  }

  void on_request_impl(http::verb /*verb*/, string_view method, string_view target, int version,
                       error_code& /*error*/) override {
    message.method = method;
    message.target = target;
    message.is_http_1_0 = version < 11;
  }
  void on_response_impl(int status, string_view reason, int /*version*/,
                        error_code& /*error*/) override {
    message.status = status;
    message.reason = reason;
  }
  void on_field_impl(http::field /*field*/, string_view name, string_view value,
                     error_code& /*error*/) override {
    if (!message.has_head) {  // Trailers are not passed on.
      message.headers.emplace_back(name, value);
    }
  }
  std::size_t on_body_impl(string_view bytes, error_code& /*error*/) override {
    message.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }
  std::size_t on_chunk_body_impl(std::uint64_t /*left*/, string_view bytes,
                                 error_code& error) override {
    return on_body_impl(bytes, error);
  }
  void on_header_impl(error_code& /*error*/) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/,
                         error_code& /*error*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, string_view /*extensions*/,
                            error_code& /*error*/) override {}
  void on_finish_impl(error_code& /*error*/) override {}
};

}  // namespace

std::unique_ptr<MessageParser> MessageParser::create(Kind kind) {
  if (kind == Kind::request) {
    return std::make_unique<Parser<true>>(false);
  }
  return std::make_unique<Parser<false>>(kind == Kind::response_without_body);
}

}  // namespace nowline::net
