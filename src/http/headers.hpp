#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nowline::http {

bool same_name(std::string_view one, std::string_view other);

/// A message's headers, in their own order and spelling.
struct Headers : std::vector<std::pair<std::string, std::string>> {
  using vector::vector;

  /// Empty if there is none.
  std::string_view operator[](std::string_view name) const;
  bool has(std::string_view name) const;
  void remove(std::string_view name);
  void set(std::string_view name, std::string value);
  /// Removes those that begin x-nowline-.
  void remove_own();

  /// The lines that a proxy passes on: not those about the connection or the body's length.
  std::string forwarded() const;
};

}  // namespace nowline::http
