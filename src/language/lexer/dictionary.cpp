#include "language/lexer/dictionary.hpp"

#include <algorithm>
#include <string>

namespace nowline::language {
namespace {

Word meaning_of(const WordLine& line) {
  Word word{.zones = line.zones};
  for (const Word::Value& meaning : line.meanings) {
    word.add(meaning.tag);
    if (meaning.number != no_value) {
      word.values.push_back(meaning);
    }
  }
  return word;
}

// The "a" of 9a and the "d" of 7d are found by their numbers.
bool stops_sieve(const Word& word) {
  const bool needs_number =
      word.has(Tag::abbreviation) && word.tags.has_any({Tag::meridiem, Tag::unit});
  return (word.has(Tag::key) && !needs_number) || word.has(Tag::zone_area);
}

}  // namespace

Dictionary Dictionary::of(std::span<const WordFolder> folders) {
  Lexicon lexicon;
  std::vector<std::string_view> phrases;
  std::vector<std::string_view> key_phrases;
  std::vector<std::string_view> parts;
  for (const WordFolder& folder : folders) {
    for (const WordLine& line : folder.lines) {
      const Word meaning = meaning_of(line);
      for (const std::string_view phrase : line.phrases) {
        Word& word = lexicon.entry(phrase, false);
        word.tags.add(meaning.tags);
        word.values.insert(word.values.end(), meaning.values.begin(), meaning.values.end());
        word.zones = line.zones.empty() ? word.zones : line.zones;
        word.folders |= folder.readers;
        word.literal = std::max(word.literal, line.literal);
        phrases.push_back(phrase);
        if (meaning.has(Tag::prefix)) {
          parts.push_back(phrase);
        }
        if (stops_sieve(meaning)) {
          key_phrases.push_back(phrase);
        }
      }
    }
  }
  lexicon.has_prefixes = !parts.empty();
  std::vector<std::string> compounds;
  for (const std::string_view first : parts) {
    for (const std::string_view second : parts) {
      compounds.push_back(std::string(first).append(second));
    }
  }
  key_phrases.insert(key_phrases.end(), compounds.begin(), compounds.end());
  return {std::move(lexicon), Sieve(phrases, key_phrases)};
}

}  // namespace nowline::language
