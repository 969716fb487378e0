#pragma once

#include <span>

#include "http/headers.hpp"

// What lets a page of another web site call the server.
namespace nowline::server::cors {

/// The header lines for any reply to a request. None if no origins are allowed.
std::string lines_for(std::span<const std::string> origins, const http::Headers& request);

bool is_preflight(std::string_view method, const http::Headers& request);
bool allows(std::span<const std::string> origins, const http::Headers& request);
/// What an answer to a preflight has beside those.
std::string preflight_lines(const http::Headers& request);

/// Takes out what an upstream allows, since a browser refuses two answers.
void remove_lines(http::Headers& reply);

}  // namespace nowline::server::cors
