#include "conversation/credential.hpp"

#include "json/view.hpp"
#include "nowline/error.hpp"
#include "text/base64.hpp"
#include "text/text.hpp"

namespace nowline::conversation {
namespace {

// The signature is the provider's to verify: notes go only to it, and it refuses a forged token.
std::string subject_in(std::string_view payload) try {
  const std::string source = text::from_base64(payload);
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

bool signs_body(std::string_view authorization) {
  return authorization.starts_with("AWS4-");
}

std::string caller_of(std::string_view authorization) {
  const std::string_view token = authorization.substr(authorization.rfind(' ') + 1);
  // Google's, and Bedrock's short-term keys, are replaced often and name no lasting owner.
  for (const std::string_view kind : {"ya29.", "bedrock-api-key-"}) {
    if (token.starts_with(kind)) {
      return std::string(kind);
    }
  }
  const auto parts =
      token.starts_with("eyJ") ? text::split(token, '.') : std::vector<std::string_view>();
  std::string subject = parts.size() == 3 ? subject_in(parts[1]) : "";
  return subject.empty() ? std::string(authorization) : subject;
}

}  // namespace nowline::conversation
