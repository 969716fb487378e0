#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace nowline::server {

bool same_name(std::string_view one, std::string_view other);

/// A message's headers, in their own order and spelling.
class Headers {
 public:
  void add(std::string_view name, std::string_view value) { fields_.emplace_back(name, value); }

  /// Empty if there is none.
  std::string_view operator[](std::string_view name) const;
  bool has(std::string_view name) const;

  /// The lines that a proxy passes on: not those about the connection or the body's length, not
  /// nowline's own, and not those in `omitted`.
  std::string forwarded(std::initializer_list<std::string_view> omitted = {}) const;

 private:
  std::vector<std::pair<std::string, std::string>> fields_;
};

}  // namespace nowline::server
