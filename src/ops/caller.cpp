#include "ops/caller.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::ops {
namespace {

constexpr std::array<std::string_view, 5> names_of_scopes = {"call", "read", "write", "admin",
                                                             "watch"};

}  // namespace

Caller Caller::with(std::string_view scopes) {
  Caller caller{.scopes = 0};
  for (const std::string_view name : text::split(scopes, ',')) {
    const auto* found = std::ranges::find(names_of_scopes, text::lower(name));
    if (found == names_of_scopes.end()) {
      throw Error(ErrorCode::invalid_request,
                  fmt::format("{} is not a scope. They are: {}.", text::quoted(name),
                              fmt::join(names_of_scopes, ", ")));
    }
    caller.scopes.set(found - names_of_scopes.begin());
  }
  return caller;
}

bool Caller::may(Scope scope) const {
  return scopes[static_cast<std::size_t>(scope)] ||
         (scope != Scope::watch && scopes[static_cast<std::size_t>(Scope::admin)]);
}

void Caller::require(Scope scope) const {
  if (!may(scope)) {
    throw Error(ErrorCode::forbidden,
                fmt::format("This needs a token with the scope {}, and this one has {}.",
                            names_of_scopes.at(static_cast<std::size_t>(scope)), scope_names()));
  }
}

std::string Caller::scope_names() const {
  std::vector<std::string_view> own;
  for (std::size_t index = 0; index < scopes.size(); ++index) {
    own.insert(own.end(), scopes[index] ? 1 : 0, names_of_scopes.at(index));
  }
  return fmt::to_string(fmt::join(own, ","));
}

}  // namespace nowline::ops
