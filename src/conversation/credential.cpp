#include "conversation/credential.hpp"

#include <algorithm>

#include <openssl/evp.h>

#include "json/view.hpp"
#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::conversation {
namespace {

std::string from_base64url(std::string text) {
  std::ranges::replace(text, '-', '+');
  std::ranges::replace(text, '_', '/');
  text.resize((text.size() + 3) / 4 * 4, '=');
  std::string bytes(text.size(), '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                  reinterpret_cast<const unsigned char*>(text.data()),
                  static_cast<int>(text.size()));
  return bytes.substr(0, bytes.find('\0'));
}

// The signature is the provider's to verify: notes go only to it, and it refuses a forged token.
std::string subject_in(std::string_view payload) try {
  const std::string source = from_base64url(std::string(payload));
  const JsonDocument document(source);
  const JsonValue claims = document.root();
  // Some providers' lasting keys have this form too.
  constexpr double longest_life = 2 * 86'400;
  const auto expiry = claims["exp"].number();
  const bool is_replaced =
      claims["oid"] ||
      (expiry && *expiry - claims["iat"].number().value_or(*expiry) <= longest_life);
  if (!is_replaced || !(claims["oid"] || claims["sub"] || claims["appid"])) {
    return {};
  }
  std::string subject;
  for (const std::string_view name : {"iss", "aud", "tid", "oid", "sub", "appid", "azp"}) {
    subject.append(claims[name].raw()) += '\n';
  }
  return subject;
} catch (const Error&) {
  return {};
}

}  // namespace

std::string caller_of(std::string_view authorization) {
  const std::string_view token = authorization.substr(authorization.rfind(' ') + 1);
  // Google's say nothing of their owner.
  if (token.starts_with("ya29.")) {
    return "ya29.";
  }
  const auto parts =
      token.starts_with("eyJ") ? text::split(token, '.') : std::vector<std::string_view>();
  std::string subject = parts.size() == 3 ? subject_in(parts[1]) : "";
  return subject.empty() ? std::string(authorization) : subject;
}

}  // namespace nowline::conversation
