#pragma once

#include <optional>

#include "store/database.hpp"
#include "text/digest.hpp"

namespace nowline::store {

struct Token {
  std::string id;
  /// Of the secret, which is never stored.
  Digest digest;
  /// Empty for the default one.
  std::string tenant;
  /// Their names, with commas between.
  std::string scopes;
  std::string label;
  Instant created_at;
  std::optional<Instant> revoked_at;
};

/// Every tenant's tokens are in the default one's store. Each method throws Error.
class TokenTable {
 public:
  explicit TokenTable(Database& database) : database_(database) {}

  void add(const Token& token);
  /// Oldest first, and the revoked ones too.
  std::vector<Token> all();
  /// False if there is none with that id.
  bool revoke(std::string_view id, Instant now);

 private:
  Database& database_;
};

}  // namespace nowline::store
