#include "server/tokens.hpp"

#include <algorithm>
#include <cstdio>

#include <fmt/format.h>

#include "cli/arguments.hpp"
#include "text/text.hpp"

namespace nowline::cli {
namespace {

struct ShownToken {
  static ShownToken of(const store::Token& token) {
    const auto scopes = text::split(token.scopes, ',');
    return {token.id,
            token.tenant.empty() ? std::string(default_tenant) : token.tenant,
            {scopes.begin(), scopes.end()},
            token.label,
            token.created_at,
            token.revoked_at};
  }

  std::string id;
  std::string tenant;
  std::vector<std::string> scopes;
  std::string label;
  Instant created_at;
  std::optional<Instant> revoked_at;
  /// Only when it is made.
  std::optional<std::string> token;
  NOWLINE_FIELDS(id, tenant, scopes, label, created_at, revoked_at, token)
};

void create_token(ops::Service& service, store::TokenTable& table, Arguments& arguments) {
  const ops::Caller caller = ops::Caller::with(arguments.fields["scopes"]);
  if (caller.scopes.none()) {
    throw Error(ErrorCode::invalid_usage, "Give at least one scope, as in --scopes call,read.");
  }
  ops::Service& tenant = service.tenant(service.settings.acting_tenant);
  if (caller.may(ops::Scope::watch) && &tenant != &service) {
    throw Error(ErrorCode::invalid_usage,
                "The scope watch shows every tenant's metrics, so give it with no --tenant.");
  }
  text::require_readable(arguments.fields["token_label"]);
  const std::vector<store::Token> before = table.all();
  store::Lease(tenant.store.database()).connection();  // Its first request finds its tables made.

  auto [secret, token] = server::make_token();
  token.tenant = tenant.settings.tenant;
  token.scopes = caller.scope_names();
  token.label = arguments.fields["token_label"];
  token.created_at = service.clock.now();
  table.add(token);

  ShownToken shown = ShownToken::of(token);
  shown.token = secret;
  fmt::print("{}\n", arguments.json ? json::text_of(shown) : secret);
  const auto is_named = [](const store::Token& one) { return !one.tenant.empty(); };
  if (is_named(token) && std::ranges::none_of(before, is_named)) {
    fmt::print(stderr,
               "This is the first named tenant, so every request now needs a token. See "
               "calls_without_token.\n");
  } else if (before.empty()) {
    fmt::print(stderr, "This is the first token, so the inspector and the API now need one.\n");
  }
}

void list_tokens(const Settings& settings, store::TokenTable& table, bool as_json) {
  for (const store::Token& token : table.all()) {
    const ShownToken shown = ShownToken::of(token);
    if (!settings.acting_tenant.empty() && shown.tenant != settings.acting_tenant) {
      continue;
    }
    fmt::print("{}\n", as_json ? json::text_of(shown)
                               : fmt::format("{}  {}  {}  {}{}  {}", shown.id, shown.tenant,
                                             token.scopes, format_instant(token.created_at),
                                             token.revoked_at ? "  revoked" : "",
                                             json_string(token.label)));
  }
}

}  // namespace

int manage_tokens(ops::Service& service, Arguments& arguments) {
  store::TokenTable table(service.store.database());
  const std::string& action = arguments.fields["action"];
  if (action == "create") {
    create_token(service, table, arguments);
  } else if (action == "list") {
    list_tokens(service.settings, table, arguments.json);
  } else if (!table.revoke(arguments.fields["token_id"], service.clock.now())) {
    // What was given may be a secret, so it is not repeated.
    throw Error(ErrorCode::not_found,
                "There is no token with that id. `nowline token list` gives them.");
  } else if (!arguments.json) {
    fmt::print("Revoked.\n");
  }
  return 0;
}

}  // namespace nowline::cli
