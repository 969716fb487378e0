#include "server/admission.hpp"

#include <array>

#include <openssl/crypto.h>

#include "server/waiting.hpp"
#include "text/text.hpp"

namespace nowline::server {
namespace {

using namespace std::chrono_literals;

constexpr std::array other_key_headers = {"x-api-key", "api-key", "x-goog-api-key"};

bool is_same_secret(std::string_view given, std::string_view expected) {
  if (given.empty() || expected.empty()) {
    return false;
  }
  const Digest one = Digest::of({given});
  const Digest other = Digest::of({expected});
  return CRYPTO_memcmp(one.bytes.data(), other.bytes.data(), one.bytes.size()) == 0;
}

std::string_view token_in(const http::Headers& headers, std::string_view of_settings) {
  constexpr std::string_view bearer = "Bearer ";
  const std::string_view authorization = headers["authorization"];
  if (headers.has("x-nowline-token")) {
    return headers["x-nowline-token"];
  }
  // For a client that has no other place, before a model that needs no key.
  for (const std::string_view name : other_key_headers) {
    if (headers[name].starts_with(token_prefix) || is_same_secret(headers[name], of_settings)) {
      return headers[name];
    }
  }
  return authorization.starts_with(bearer) ? authorization.substr(bearer.size()) : "";
}

bool is_local_name(std::string_view host_header) {
  const std::string host = text::lower(host_header.substr(
      0, host_header.starts_with('[') ? host_header.find(']') + 1 : host_header.find(':')));
  boost::system::error_code error;
  const auto address =
      asio::ip::make_address(host.starts_with('[') ? host.substr(1, host.size() - 2) : host, error);
  return host == "localhost" || (!error && address.is_loopback());
}

Refusal lack_of_token() {
  return {401, "unauthorized",
          "This needs a token that the server knows and that is not revoked. Send it as "
          "Authorization: Bearer TOKEN, or beside a provider's key as x-nowline-token."};
}

// Where there are no tokens, only a program on this machine gets in. A web page that the operator
// has open is kept out by its origin or, if it has made its own name point here, by that name.
std::optional<Refusal> denial_without_tokens(const Shared& shared, const http::Headers& headers) {
  if (!shared.listens_on_loopback) {
    return Refusal(403, "forbidden",
                   "The server listens beyond loopback, so this route needs a token. Start it with "
                   "NOWLINE_TOKEN set.");
  }
  if (!is_local_name(headers["host"])) {
    return Refusal(403, "forbidden",
                   "With no token, this route answers only at localhost or a loopback address.");
  }
  const std::string_view site = headers["sec-fetch-site"];
  const bool foreign_origin =
      headers.has("origin") && headers["origin"] != "http://" + std::string(headers["host"]);
  if (foreign_origin || site == "cross-site" || site == "same-site") {
    return Refusal(403, "forbidden",
                   "With no token, this route refuses requests from other web sites.");
  }
  return std::nullopt;
}

// A revoked token stops working within a second, and a new one works at once. A call with none
// waits for nothing.
bool awaits_tokens(Tokens& tokens, std::string_view given, Entrance entrance) {
  if (given.starts_with(token_prefix)) {
    return tokens.is_older_than(1s) || tokens.copy()->holder_of(given) == nullptr;
  }
  if (entrance == Entrance::call && tokens.is_older_than(10s)) {
    tokens.refresh([] {});
  }
  return entrance != Entrance::call && tokens.is_older_than(1s);
}

ops::Service& profile_of(ops::Service& tenant, const Address& address,
                         const http::Headers& headers) {
  try {
    return tenant.profile(address.profile.empty() ? headers["x-nowline-profile"] : address.profile);
  } catch (const Error& error) {
    throw Refusal(404, "unknown_profile",
                  tenant.settings.tenant.empty() ? error.what()
                                                 : "A tenant's settings come with its token, and "
                                                   "it has no profiles. Leave the profile out.");
  }
}

}  // namespace

Task<Admission> admit(Session& session, const Address& address, Entrance entrance) {
  Shared& shared = session.shared;
  http::Headers& headers = session.request().headers;
  const std::string given(token_in(headers, shared.settings.token));
  const bool is_settings_own = is_same_secret(given, shared.settings.token);
  if (!is_settings_own && awaits_tokens(shared.tokens, given, entrance)) {
    store::Deadline deadline(shared.settings.store_deadline_ms);
    const auto start = [&shared](const std::function<void(bool)>& done) {
      shared.tokens.refresh([done] { done(true); });
    };
    co_await await_within<bool>(deadline, start);
  }

  const auto tokens = shared.tokens.copy();
  const bool has_tenants = !tokens->named_tenants.empty() || !shared.settings.tenants.empty();
  // Until calls need a token, the settings' own is in a key's place only because it is that key
  // too.
  if (is_settings_own ? has_tenants : given.starts_with(token_prefix) && tokens->has_any) {
    std::erase_if(headers, [&given](const auto& field) {
      return field.second == given || field.second == "Bearer " + given;
    });
  }
  const Tokens::Holder* holder =
      given.starts_with(token_prefix) ? tokens->holder_of(given) : nullptr;
  ops::Caller caller = holder != nullptr ? holder->caller : ops::Caller();
  std::optional<Refusal> denial;
  if (holder == nullptr && !is_settings_own) {
    const bool has_tokens = tokens->has_any || has_tenants || !shared.settings.token.empty();
    denial = has_tokens ? lack_of_token() : denial_without_tokens(shared, headers);
    const bool is_open = entrance == Entrance::call
                             ? !has_tenants || shared.settings.calls_without_token
                             : entrance == Entrance::metrics && !has_tenants;
    if ((given.starts_with(token_prefix) && has_tokens) || (denial && !is_open)) {
      throw Refusal(denial.value());
    }
    caller = denial ? ops::Caller::with("call") : caller;
  }
  // With one tenant, the server's metrics are its own.
  if (entrance == Entrance::metrics && !has_tenants) {
    caller = ops::Caller::with("watch");
  }
  caller.end_user = headers["x-nowline-user"];

  ops::Service& tenant = shared.tenant(holder != nullptr ? holder->tenant : "");
  ops::Service& service = profile_of(tenant, address, headers);
  Quotas::Place place =
      entrance == Entrance::metrics ? nullptr : shared.quotas.take(tenant.settings);
  co_return Admission{service, std::move(caller), std::move(denial), std::move(place)};
}

}  // namespace nowline::server
