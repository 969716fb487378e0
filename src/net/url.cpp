#include "net/url.hpp"

#include <boost/url.hpp>

#include "nowline/error.hpp"

namespace nowline::net {

Url Url::parse(std::string_view text, std::string_view name) {
  using boost::urls::scheme;
  const auto parsed = boost::urls::parse_uri(text);
  const bool usable =
      parsed && !parsed->encoded_host().empty() &&
      (parsed->scheme_id() == scheme::http || parsed->scheme_id() == scheme::https) &&
      (!parsed->has_port() || parsed->port_number() > 0 || parsed->port() == "0");
  if (!usable) {
    // The text is not quoted, since it may hold a password.
    throw Error(ErrorCode::invalid_setting,
                std::string(name) +
                    " is not an http or https URL. Write one such as https://api.openai.com/v1.");
  }

  Url url{.secure = parsed->scheme_id() == scheme::https,
          .host = parsed->host_address(),
          .port = parsed->port(),
          .authority = std::string(parsed->encoded_host_and_port()),
          .user_and_password = parsed->userinfo(),
          .path = std::string(parsed->encoded_path()),
          .query = std::string(parsed->encoded_query())};
  if (url.port.empty()) {
    url.port = url.secure ? "443" : "80";
  }
  url.path.erase(url.path.find_last_not_of('/') + 1);
  return url;
}

std::string percent_decoded(std::string_view text) {
  const auto encoded = boost::urls::make_pct_string_view(text);
  return encoded ? encoded->decode() : std::string(text);
}

std::string percent_encoded(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

}  // namespace nowline::net
