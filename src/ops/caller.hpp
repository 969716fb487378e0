#pragma once

#include <bitset>
#include <string>
#include <string_view>

namespace nowline::ops {

/// What a token may do within its tenant.
enum class Scope {
  /// Call a model, or prepare and check a call.
  call,
  read,
  write,
  /// All of those, and export or erase a user.
  admin,
  /// See the whole server's metrics. It is the operator's, and no other scope includes it.
  watch,
};

/// Who an operation runs for. On the command line and in a library, that is the operator.
struct Caller {
  /// From their names, with commas between. Throws Error.
  static Caller with(std::string_view scopes);

  bool may(Scope scope) const;
  /// Throws Error.
  void require(Scope scope) const;
  std::string scope_names() const;

  std::bitset<5> scopes = 1U << static_cast<unsigned>(Scope::admin);
  /// As the request's header names them.
  std::string end_user;
};

}  // namespace nowline::ops
