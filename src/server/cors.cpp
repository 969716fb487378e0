#include "server/cors.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "text/text.hpp"

namespace nowline::server::cors {

bool allows(std::span<const std::string> origins, const http::Headers& request) {
  return request.has("origin") && std::ranges::any_of(origins, [&request](const std::string& one) {
           return one == "*" || http::same_name(one, request["origin"]);
         });
}

std::string lines_for(std::span<const std::string> origins, const http::Headers& request) {
  if (!allows(origins, request)) {
    return origins.empty() ? "" : "Vary: Origin\r\n";
  }
  return fmt::format(
      "Vary: Origin\r\nAccess-Control-Allow-Origin: {}\r\nAccess-Control-Expose-Headers: *, "
      "x-nowline-id, x-nowline-as-of, x-nowline-check\r\n",
      request["origin"]);
}

bool is_preflight(std::string_view method, const http::Headers& request) {
  return method == "OPTIONS" && request.has("access-control-request-method");
}

std::string preflight_lines(const http::Headers& request) {
  return fmt::format(
      "Access-Control-Allow-Methods: {}\r\nAccess-Control-Allow-Headers: {}\r\n"
      "Access-Control-Allow-Private-Network: true\r\nAccess-Control-Max-Age: 600\r\n",
      request["access-control-request-method"], request["access-control-request-headers"]);
}

void remove_lines(http::Headers& reply) {
  std::erase_if(reply, [](const auto& field) {
    return text::lower(field.first).starts_with("access-control-");
  });
}

}  // namespace nowline::server::cors
