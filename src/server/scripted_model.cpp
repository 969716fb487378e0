#include "server/scripted_model.hpp"

#include <algorithm>
#include <thread>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <fmt/format.h>

#include "net/connection.hpp"

namespace nowline::server {
namespace {

using namespace net;
using asio::ip::tcp;

// As a provider's cache would, it counts what this request shares with the last, at four bytes a
// token.
std::string reply_to(const std::string& request, const std::string& previous,
                     const std::string& answer) {
  const auto shared = std::ranges::mismatch(request, previous).in1 - request.begin();
  const std::string body = fmt::format(
      R"({{"choices":[{{"message":{},"finish_reason":"stop"}}],)"
      R"("usage":{{"prompt_tokens":{},"prompt_tokens_details":{{"cached_tokens":{}}}}}}})",
      answer, request.size() / 4, shared / 4);
  return fmt::format(
      "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {}\r\nConnection: "
      "close\r\n\r\n{}",
      body.size(), body);
}

Task<> answer_each(tcp::acceptor& acceptor, std::vector<std::string> answers) {
  std::string previous;
  for (const std::string& answer : answers) {
    tcp::socket socket = co_await acceptor.async_accept(asio::use_awaitable);
    Connection client(std::move(socket), std::chrono::seconds(10));
    co_await client.read_head(MessageParser::Kind::request);
    while (!client.message().is_complete) {
      co_await client.read_more();
    }
    const std::string reply = reply_to(client.message().body, previous, answer);
    previous = client.message().body;
    co_await client.write(reply);
  }
  acceptor.close();
}

}  // namespace

struct ScriptedModel::Running {
  asio::io_context context{1};
  tcp::acceptor acceptor{context, {asio::ip::address_v4::loopback(), 0}};
  unsigned short port = acceptor.local_endpoint().port();
  std::jthread thread;
};

ScriptedModel::ScriptedModel(std::vector<std::string> messages)
    : running_(std::make_unique<Running>()) {
  asio::co_spawn(running_->context, answer_each(running_->acceptor, std::move(messages)),
                 asio::detached);
  running_->thread = std::jthread([this] { running_->context.run(); });
}

ScriptedModel::~ScriptedModel() {
  running_->context.stop();
}

std::string ScriptedModel::url() const {
  return fmt::format("http://127.0.0.1:{}/v1", running_->port);
}

}  // namespace nowline::server
