#pragma once

#include <array>
#include <initializer_list>
#include <string>
#include <string_view>

namespace nowline {

/// The first half of a SHA-256.
struct Digest {
  std::array<char, 16> bytes{};

  /// Of several pieces, such that no other way to cut the same bytes has the same digest.
  static Digest of(std::initializer_list<std::string_view> pieces);
  /// Of a digest and then those.
  static Digest of(std::initializer_list<std::string_view> pieces, const Digest& before);

  std::string_view view() const { return {bytes.data(), bytes.size()}; }
  std::string_view first(std::size_t size) const { return view().substr(0, size); }

  friend auto operator<=>(const Digest&, const Digest&) = default;
};

}  // namespace nowline

template <>
struct std::hash<nowline::Digest> {
  std::size_t operator()(const nowline::Digest& digest) const noexcept {
    return std::hash<std::string_view>()(digest.view());
  }
};
