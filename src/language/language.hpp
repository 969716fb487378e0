#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include "language/wording.hpp"
#include "nowline/locale.hpp"
#include "text/word_table.hpp"

namespace nowline {

namespace language {
struct Dictionary;
struct WordFolder;
}  // namespace language

/// All that is particular to one language. The build makes one of each folder of data/language that
/// has a language.toml.
struct Language {
  static std::span<const Language* const> all();
  static const Language& usual() { return *all().front(); }
  /// Null for a tag that is no language's.
  static const Language* find(std::string_view tag);
  /// The usual one, for a tag that is no language's.
  static const Language& named(std::string_view tag);
  /// The one to write in: the locale's or, with no locale, the text's.
  static const Language& of(const Locale& locale, std::string_view text) {
    return of_any(locale, {&text, 1});
  }
  static const Language& of_any(const Locale& locale, std::span<const std::string_view> texts);
  /// For a file whose keys are these and the languages' tags.
  static std::vector<std::string_view> tags_after(std::vector<std::string_view> keys);

  /// Each is made when it is first needed.
  const language::Dictionary& dictionary() const;
  const Wording& wording() const;
  /// Its lists of words, with those of the languages that are read with English.
  const text::WordTable& lists() const;
  /// Those of every language.
  static const text::WordTable& all_lists();

  /// Its dictionary and rules include the English ones, since the two cannot be confused.
  bool reads_english() const { return (folders & usual().folders) == usual().folders; }

  std::string_view tag;
  /// In its own words.
  std::string_view name;
  /// Whose holidays its words mean when no region is given.
  std::string_view home_region;
  /// "ymd", "dmy" or "mdy".
  std::string_view date_order;
  /// A bit for each folder whose rules it is read by.
  std::uint32_t folders = 0;
  std::span<const language::WordFolder> words;
  /// The classes of its words that tell how a time is used.
  std::string_view cues;
  std::string_view sentences;
  std::string_view listed_words;
  /// The words of tools' and arguments' names, if it has any of its own.
  std::string_view identifiers;
};

/// One value for each language, made once and when it is first needed.
template <class Value, class Make>
const Value& for_language(const Language& language, const Make& make) {
  constexpr std::size_t most_languages = 32;
  static std::array<std::once_flag, most_languages> flags;
  static std::array<std::unique_ptr<const Value>, most_languages> values;
  // It is asked for each word, and nearly always of the same language.
  thread_local std::pair<const Language*, const Value*> last;
  if (last.first != &language) {
    const auto index = static_cast<std::size_t>(std::ranges::find(Language::all(), &language) -
                                                Language::all().begin());
    std::call_once(flags.at(index),
                   [&] { values.at(index) = std::make_unique<const Value>(make()); });
    last = {&language, values.at(index).get()};
  }
  return *last.second;
}

}  // namespace nowline
