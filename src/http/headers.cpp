#include "http/headers.hpp"

#include <algorithm>
#include <array>

#include <strings.h>

#include "text/text.hpp"

namespace nowline::http {
namespace {

auto named(std::string_view name) {
  return [name](const Headers::value_type& field) { return same_name(field.first, name); };
}

}  // namespace

bool same_name(std::string_view one, std::string_view other) {
  return one.size() == other.size() &&
         (one.empty() || strncasecmp(&one.front(), &other.front(), one.size()) == 0);
}

std::string_view Headers::operator[](std::string_view name) const {
  const auto found = std::ranges::find_if(*this, named(name));
  return found == end() ? std::string_view() : found->second;
}

bool Headers::has(std::string_view name) const {
  return std::ranges::any_of(*this, named(name));
}

void Headers::remove(std::string_view name) {
  std::erase_if(*this, named(name));
}

void Headers::set(std::string_view name, std::string value) {
  remove(name);
  emplace_back(name, std::move(value));
}

void Headers::remove_own() {
  constexpr std::string_view own = "x-nowline-";
  std::erase_if(*this, [own](const value_type& field) {
    return same_name(std::string_view(field.first).substr(0, own.size()), own);
  });
}

std::string Headers::forwarded() const {
  static const auto per_connection = text::split(
      "connection keep-alive proxy-authenticate proxy-authorization proxy-connection te trailer "
      "transfer-encoding upgrade content-length host expect",
      ' ');
  const std::vector<std::string_view> listed = text::split((*this)["connection"], ',');
  std::string lines;
  for (const value_type& field : *this) {
    const auto is_it = [&field](std::string_view other) { return same_name(field.first, other); };
    if (std::ranges::none_of(per_connection, is_it) && std::ranges::none_of(listed, is_it)) {
      lines.append(field.first).append(": ").append(field.second).append("\r\n");
    }
  }
  return lines;
}

}  // namespace nowline::http
