#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "language/wording.hpp"
#include "nowline/locale.hpp"

namespace nowline {
namespace language {
struct Grammar;
struct Token;
}  // namespace language

/// All that is particular to one language. Another is a folder here, its files in data/language,
/// and a place in `all`.
struct Language {
  std::string_view tag;
  /// Whose holidays its words mean when no region is given.
  std::string_view home_region;
  std::string_view lexicon;
  /// The classes of its words that tell how a time is used.
  std::string_view cues;
  const language::Grammar& grammar;
  const Wording& (*wording)();
  /// Whether a text is mostly written in it. Null for the usual one, which gets all other texts.
  bool (*is_used_in)(std::string_view text) = nullptr;

  static std::span<const Language* const> all();
  static const Language& usual() { return *all().front(); }
  /// The usual one, for a tag that is no language's.
  static const Language& named(std::string_view tag);
  /// The locale's or, with no locale, the text's.
  static const Language& of(const Locale& locale, std::string_view text) {
    return of_any(locale, {&text, 1});
  }
  static const Language& of_any(const Locale& locale, std::span<const std::string_view> texts);
  /// That whose own script any of the tokens is in, or null.
  static const Language* owning(std::span<const language::Token> tokens);
  /// For a file whose keys are these and the languages' tags.
  static std::vector<std::string_view> tags_after(std::vector<std::string_view> keys);
};

}  // namespace nowline
