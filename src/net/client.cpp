#include "net/client.hpp"

#include <memory>
#include <optional>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <fmt/format.h>

#include "net/upstream.hpp"
#include "nowline/error.hpp"

namespace nowline::net {
namespace {

Task<> exchange(Connection& connection, const Upstream& upstream, Trust& trust,
                const std::string& request, std::size_t limit) {
  co_await upstream.connect(connection, trust);
  co_await connection.write(request);
  do {
    co_await connection.read_head(MessageParser::Kind::response);
  } while (connection.message().status < 200);
  while (!connection.message().is_complete) {
    co_await connection.read_more();
    if (connection.message().body.size() > limit) {
      throw TransportError("its reply is too large");
    }
  }
}

class Client {
 public:
  explicit Client(Limits limits) : limits_(std::move(limits)) {}

  http::Reply post(const std::string& url, const http::Headers& headers, const std::string& body) {
    const Upstream upstream = Upstream::at(url, "The endpoint");
    std::string request = upstream.request_line("POST", upstream.url.path, "");
    for (const auto& [name, value] : headers) {
      if (value.find_first_of("\r\n") != std::string::npos) {
        throw Error(ErrorCode::invalid_setting,
                    "The value for the header " + name + " has a line break in it.");
      }
      request += fmt::format("{}: {}\r\n", name, value);
    }
    request += headers.has("content-type") ? "" : "Content-Type: application/json\r\n";
    request += fmt::format("Content-Length: {}\r\nConnection: close\r\n\r\n{}", body.size(), body);
    // Reading the system's certificates takes longer than most commands do.
    std::call_once(trusted_, [this] { trust_.emplace(limits_.ca_file); });

    asio::io_context context(1);
    Connection connection(asio::ip::tcp::socket(context), limits_.patience);
    std::exception_ptr thrown;
    asio::co_spawn(context, exchange(connection, upstream, *trust_, request, limits_.largest_reply),
                   [&thrown](const std::exception_ptr& failure) { thrown = failure; });
    while (!context.stopped()) {
      context.run_for(std::chrono::milliseconds(100));
      connection.enforce_deadline(steady_clock::now());
    }

    try {
      if (thrown) {
        std::rethrow_exception(thrown);
      }
    } catch (const TransportError& error) {
      throw Error(ErrorCode::upstream_failed,
                  fmt::format("{} could not be reached, or broke off: {}.", upstream.url.authority,
                              connection.timed_out() ? "it did not answer in time" : error.what()));
    }
    return {connection.message().status, std::move(connection.message().body),
            std::move(connection.message().headers)};
  }

 private:
  Limits limits_;
  std::once_flag trusted_;
  std::optional<Trust> trust_;
};

}  // namespace

http::Post make_client(const Limits& limits) {
  return std::bind_front(&Client::post, std::make_shared<Client>(limits));
}

}  // namespace nowline::net
