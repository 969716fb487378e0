#include "store/token_table.hpp"

#include <algorithm>

namespace nowline::store {

void TokenTable::add(const Token& token) {
  Lease(database_, long_patience)
      .connection()
      .run("INSERT INTO nowline_tokens VALUES ($1, $2, $3, $4, $5, $6, 0)",
           {token.id, Blob{token.digest.view()}, token.tenant, token.scopes, token.label,
            milliseconds(token.created_at)});
}

std::vector<Token> TokenTable::all() {
  std::vector<Token> tokens;
  Lease(database_).connection().run(
      "SELECT id, digest, tenant, scopes, label, created_at, revoked_at FROM nowline_tokens "
      "ORDER BY created_at, id",
      {}, [&tokens](const Row& row) {
        Token& token = tokens.emplace_back(Token{
            .id = std::string(row.bytes(0)),
            .tenant = std::string(row.bytes(2)),
            .scopes = std::string(row.bytes(3)),
            .label = std::string(row.bytes(4)),
            .created_at = instant_in(row, 5),
            .revoked_at = row.integer(6) == 0 ? std::nullopt : std::optional(instant_in(row, 6))});
        std::ranges::copy(row.bytes(1).substr(0, token.digest.bytes.size()),
                          token.digest.bytes.begin());
      });
  return tokens;
}

bool TokenTable::revoke(std::string_view id, Instant now) {
  bool exists = false;
  Lease(database_, long_patience)
      .connection()
      .run(
          "UPDATE nowline_tokens SET revoked_at = COALESCE(NULLIF(revoked_at, 0), $1) WHERE id = "
          "$2 "
          "RETURNING id",
          {milliseconds(now), id}, [&exists](const Row& /*row*/) { exists = true; });
  return exists;
}

}  // namespace nowline::store
