#pragma once

#include <string>
#include <string_view>

namespace nowline::net {

struct Url {
  bool secure = false;
  /// Without the brackets of an IPv6 address.
  std::string host;
  std::string port;
  /// As the Host header spells it.
  std::string authority;
  std::string user_and_password;
  /// With no slash at its end.
  std::string path;
  std::string query;

  /// Throws Error unless it is an http or https URL. `name` says in the message what it is for.
  static Url parse(std::string_view text, std::string_view name);
};

std::string percent_decoded(std::string_view text);
/// All but letters, digits and - . _ ~.
std::string percent_encoded(std::string_view text);

}  // namespace nowline::net
