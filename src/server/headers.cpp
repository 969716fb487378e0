#include "server/headers.hpp"

#include <algorithm>
#include <array>

#include <boost/beast/core/string.hpp>

#include "text/text.hpp"

namespace nowline::server {

bool same_name(std::string_view one, std::string_view other) {
  return one.size() == other.size() && boost::beast::iequals(one, other);
}

std::string_view Headers::operator[](std::string_view name) const {
  const auto found = std::ranges::find_if(
      fields_, [name](const auto& field) { return same_name(field.first, name); });
  return found == fields_.end() ? std::string_view() : found->second;
}

bool Headers::has(std::string_view name) const {
  return std::ranges::any_of(fields_,
                             [name](const auto& field) { return same_name(field.first, name); });
}

std::string Headers::forwarded(std::initializer_list<std::string_view> omitted) const {
  static constexpr std::array<std::string_view, 12> per_connection = {"connection",
                                                                      "keep-alive",
                                                                      "proxy-authenticate",
                                                                      "proxy-authorization",
                                                                      "proxy-connection",
                                                                      "te",
                                                                      "trailer",
                                                                      "transfer-encoding",
                                                                      "upgrade",
                                                                      "content-length",
                                                                      "host",
                                                                      "expect"};
  constexpr std::string_view own = "x-nowline-";
  const std::vector<std::string_view> named = text::split((*this)["connection"], ',');

  std::string lines;
  for (const auto& [name, value] : fields_) {
    const auto is_it = [&name](std::string_view other) { return same_name(name, other); };
    if (!same_name(std::string_view(name).substr(0, own.size()), own) &&
        std::ranges::none_of(per_connection, is_it) && std::ranges::none_of(named, is_it) &&
        std::ranges::none_of(omitted, is_it)) {
      lines.append(name).append(": ").append(value).append("\r\n");
    }
  }
  return lines;
}

}  // namespace nowline::server
