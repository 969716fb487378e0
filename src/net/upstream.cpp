#include "net/upstream.hpp"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "text/base64.hpp"
#include "text/text.hpp"

namespace nowline::net {
namespace {

std::string_view environment(const char* lower, const char* upper) {
  for (const char* name : {lower, upper}) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') {
      return value;
    }
  }
  return {};
}

std::optional<Url> proxy_for(const Url& url) {
  const std::string_view proxy = environment("https_proxy", "HTTPS_PROXY");
  const auto exempts = [host = '.' + text::lower(url.host)](std::string_view name) {
    return name == "*" || host.ends_with(text::lower(
                              name.starts_with('.') ? std::string(name) : '.' + std::string(name)));
  };
  if (!url.secure || proxy.empty() ||
      std::ranges::any_of(text::split(environment("no_proxy", "NO_PROXY"), ','), exempts)) {
    return std::nullopt;
  }
  Url parsed =
      Url::parse(proxy.find("://") == std::string_view::npos ? "http://" + std::string(proxy)
                                                             : std::string(proxy),
                 "HTTPS_PROXY");
  if (parsed.secure) {
    throw Error(
        ErrorCode::invalid_setting,
        "HTTPS_PROXY must be an http:// URL. The tunnel through it is encrypted all the same.");
  }
  return parsed;
}

std::string tunnel_request(const Url& url, const Url& proxy) {
  const std::string authority =
      url.authority.ends_with(':' + url.port) ? url.authority : url.authority + ':' + url.port;
  return fmt::format(
      "CONNECT {0} HTTP/1.1\r\nHost: {0}\r\n{1}\r\n", authority,
      proxy.user_and_password.empty()
          ? ""
          : "Proxy-Authorization: Basic " + text::to_base64(proxy.user_and_password) + "\r\n");
}

// A request is never sent twice, so a connection is given up before the upstream would close it.
std::chrono::seconds idle_time_of(const Message& reply) {
  constexpr std::int64_t longest = 30;
  constexpr std::string_view key = "timeout=";
  for (const std::string_view option : text::split(reply.headers["keep-alive"], ',')) {
    if (option.starts_with(key)) {
      return std::chrono::seconds(
          std::clamp<std::int64_t>(text::integer(option.substr(key.size())).value_or(longest), 1,
                                   longest) -
          1);
    }
  }
  return std::chrono::seconds(longest);
}

}  // namespace

std::string Upstream::request_line(std::string_view method, std::string_view path,
                                   std::string_view query) const {
  return fmt::format("{} {}{}{}{}{} HTTP/1.1\r\nHost: {}\r\n", method, path.empty() ? "/" : path,
                     url.query.empty() && query.empty() ? "" : "?", url.query,
                     url.query.empty() || query.empty() ? "" : "&", query, url.authority);
}

Upstream Upstream::at(const std::string& text, const std::string& name) {
  const Url url = Url::parse(text, name);
  if (!url.user_and_password.empty()) {
    throw Error(ErrorCode::invalid_setting,
                name + " holds a user name. Leave it out: a key goes in a header.");
  }
  return {url, proxy_for(url)};
}

Task<> Upstream::connect(Connection& connection, Trust& trust) const {
  const Url& first_hop = proxy ? *proxy : url;
  co_await connection.connect(first_hop.host, first_hop.port);
  if (proxy) {
    const std::string request = tunnel_request(url, first_hop);
    co_await connection.write(request);
    co_await connection.read_head(MessageParser::Kind::response_without_body);
    if (connection.message().status / 100 != 2) {
      throw TransportError(fmt::format("the proxy answered {}", connection.message().status));
    }
  }
  if (url.secure) {
    co_await connection.start_tls(trust, url.host);
  }
}

std::unique_ptr<Connection> Pool::take(const Upstream& upstream) {
  for (std::vector<Idle>& idle = idle_[&upstream]; !idle.empty();) {
    Idle last = std::move(idle.back());
    idle.pop_back();
    if (steady_clock::now() < last.expires && last.connection->is_quiet()) {
      return std::move(last.connection);
    }
  }
  return nullptr;
}

void Pool::keep(const Upstream& upstream, std::unique_ptr<Connection> connection) {
  constexpr std::size_t most_idle = 256;
  Message& reply = connection->message();
  if (std::vector<Idle>& idle = idle_[&upstream]; reply.keep_alive && idle.size() < most_idle) {
    const auto expires = steady_clock::now() + idle_time_of(reply);
    std::string().swap(reply.body);
    idle.push_back({std::move(connection), expires});
  }
}

void Pool::drop_expired(steady_clock::time_point now) {
  for (auto& [upstream, idle] : idle_) {
    std::erase_if(idle, [now](const Idle& one) { return one.expires < now; });
  }
}

}  // namespace nowline::net
