#include "server/scripted_model.hpp"

#include <algorithm>
#include <thread>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <fmt/format.h>

#include "json/view.hpp"
#include "net/connection.hpp"

namespace nowline::server {
namespace {

using namespace net;
using asio::ip::tcp;

constexpr std::string_view after_script =
    R"({"role":"assistant","content":"This is the demo's scripted model. The inspector shows the note that it was given."})";

std::string http_reply(std::string_view status, std::string_view type, std::string_view body) {
  return fmt::format(
      "HTTP/1.1 {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{}",
      status, type, body.size(), body);
}

// As a provider's cache would, it counts what this request shares with the last, at four bytes a
// token.
std::string reply_to(const std::string& request, const std::string& previous,
                     std::string_view answer) {
  const JsonDocument body(request);
  const bool streams = body.root()["stream"].raw() == "true";
  const auto shared = std::ranges::mismatch(request, previous).in1 - request.begin();
  const std::string reply = fmt::format(
      R"({{"id":"demo","object":"chat.completion{}","created":0,"model":"scripted","choices":[{{"index":0,"{}":{},"finish_reason":"stop"}}],)"
      R"("usage":{{"prompt_tokens":{},"prompt_tokens_details":{{"cached_tokens":{}}}}}}})",
      streams ? ".chunk" : "", streams ? "delta" : "message", answer, request.size() / 4,
      shared / 4);
  return streams ? http_reply("200 OK", "text/event-stream",
                              fmt::format("data: {}\n\ndata: [DONE]\n\n", reply))
                 : http_reply("200 OK", "application/json", reply);
}

struct Script {
  std::vector<std::string> answers;
  std::size_t next = 0;
  std::string previous;
};

Task<> answer_one(tcp::socket socket, Script& script) {
  Connection client(std::move(socket), std::chrono::seconds(10));
  co_await client.read_head(MessageParser::Kind::request);
  while (!client.message().is_complete) {
    co_await client.read_more();
  }
  std::string reply = http_reply(
      "404 Not Found", "application/json",
      R"({"error":{"type":"not_found_error","message":"The demo's scripted model answers only /v1/chat/completions. For a real one, run nowline serve --upstream URL."}})");
  if (client.message().target.find("/chat/completions") != std::string::npos) {
    const std::string& request = client.message().body;
    reply = reply_to(
        request, std::exchange(script.previous, request),
        script.next < script.answers.size() ? script.answers[script.next++] : after_script);
  }
  co_await client.write(reply);
}

Task<> answer_each(tcp::acceptor& acceptor, Script& script) {
  while (true) {
    tcp::socket socket = co_await acceptor.async_accept(asio::use_awaitable);
    asio::co_spawn(acceptor.get_executor(), answer_one(std::move(socket), script), asio::detached);
  }
}

}  // namespace

struct ScriptedModel::Running {
  Script script;
  asio::io_context context{1};
  tcp::acceptor acceptor{context, {asio::ip::address_v4::loopback(), 0}};
  unsigned short port = acceptor.local_endpoint().port();
  std::jthread thread;
};

ScriptedModel::ScriptedModel(std::vector<std::string> messages)
    : running_(std::make_unique<Running>()) {
  running_->script.answers = std::move(messages);
  asio::co_spawn(running_->context, answer_each(running_->acceptor, running_->script),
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
