#pragma once

#include "retrieval/block.hpp"
#include "retrieval/terms.hpp"

namespace nowline::retrieval {

/// The classes of words in titles, from each language's lists.toml.
enum class TitleWord { other, common, release, announcing, preview, any_document, period };
TitleWord class_of(Term term);

/// A text's words and single Chinese characters, without its numbers.
std::vector<Term> title_words_of(std::string_view text);

/// The first number with a point in it, such as "2.0.1". Of "2.x" it is "2".
std::string version_in(std::string_view text);
/// By their numbers, so that 1.9 comes before 1.10.
bool is_lower_version(std::string_view one, std::string_view other);

/// What a document's title says of the series that it may be one of.
struct Heading {
  /// From its title or else a short first line. With neither, it has no words.
  static Heading of(Number number, const Passage& first_chunk);

  /// Its first chunk. The others follow.
  Number first = 0;
  /// Sorted, each once.
  std::vector<Term> words;
  /// The same for titles that differ only in their numbers, dates and subtitles.
  Term shape = 0;
  /// It is more than the whole of a short text.
  bool is_title = false;
  bool has_number = false;

  /// For a title with a version: that, without any ".0" at its end.
  std::string version;
  /// The word just before it, which names what it is a version of. Chinese has two characters.
  std::vector<Term> product;
  bool is_preview = false;
  /// How surely it announces that version, and is not only about it: from 0 to 2.
  int announces = 0;
};

/// A question's words, in which a kind of document that no title names is put as the titles put it.
std::string as_titles_put_it(std::string_view words, std::span<const Heading* const> headings);

}  // namespace nowline::retrieval
