#include "language/identify.hpp"

#include <bit>
#include <cstdio>  // CLD2's header needs it.
#include <unordered_map>

#include <cld2/public/compact_lang_det.h>
#include <cld2/public/encodings.h>

#include "language/foreign.hpp"
#include "language/lexer/character.hpp"
#include "language/lexer/dictionary.hpp"
#include "language/lexer/lexer.hpp"
#include "text/text.hpp"

namespace nowline::language {
namespace {

// A text is judged by this many bytes at each end, so that the cost does not grow with it.
constexpr std::size_t sample_size = 256;

std::string sample_of(std::string_view text) {
  return text.size() <= 2 * sample_size ? std::string(text)
                                        : std::string(text::prefix(text, sample_size))
                                              .append(" ")
                                              .append(text::suffix(text, sample_size));
}

// How many characters begin with such bytes.
struct Bytes {
  std::size_t of_han = 0;
  /// Greek to Arabic, Indic to Thai, kana and Hangul.
  std::size_t of_other_scripts = 0;
};

Bytes bytes_in(std::string_view text) {
  if (text::is_ascii(text)) {
    return {};
  }
  std::uint32_t han = 0;
  std::uint32_t other = 0;
  for (std::size_t index = 0; index + 1 < text.size(); ++index) {
    const auto is_in = [](char byte, unsigned char first, unsigned char last) {
      return static_cast<std::uint32_t>(static_cast<unsigned char>(byte - first) <= last - first);
    };
    han += is_in(text[index], 0xE4, 0xE9);
    other += is_in(text[index], 0xCE, 0xE0) + is_in(text[index], 0xEA, 0xED) +
             is_in(text[index], 0xE3, 0xE3) * is_in(text[index + 1], 0x81, 0x83);
  }
  return {han, other};
}

// Folded, and without names, which say nothing of the sentence around them.
template <class Take>
void each_word(std::string_view text, bool with_names, const Take& take) {
  std::string word;
  std::size_t start = 0;
  bool is_name = false;
  bool begins_sentence = true;
  for (std::size_t position = 0; position <= text.size();) {
    const Character character = character_at(text, position);
    position += std::max<std::size_t>(character.size, 1);
    if (character.type == Character::Class::letter) {
      start = word.empty() ? position - character.size : start;
      is_name =
          word.empty() ? character.capital && !begins_sentence : is_name && !character.capital;
      word.append(character.is_accent() ? 0 : 1, static_cast<char>(character.folded));
      begins_sentence = false;
      continue;
    }
    const bool is_identifier = character.folded == '_' || (start > 0 && text[start - 1] == '_');
    if (!word.empty() && (with_names || !is_name) && !is_identifier) {
      take(word);
    }
    word.clear();
    begins_sentence = begins_sentence || character.folded == '.' || character.folded == '\n';
  }
}

// For each word that a language's files list, a bit for that language.
const std::unordered_map<std::string, std::uint32_t>& known_words() {
  static const auto all = [] {
    std::unordered_map<std::string, std::uint32_t> known;
    std::uint32_t bit = 1;
    for (const Language* language : Language::all()) {
      const auto add = [&](std::string_view phrase) {
        each_word(phrase, true, [&](const std::string& word) { known[word] |= bit; });
      };
      for (const std::string_view line : text::data_lines(language->cues)) {
        add(line.starts_with("ending") || line.starts_with("syntax")
                ? ""
                : line.substr(line.find(": ")));
      }
      for (const WordFolder& folder : language->words) {
        for (const WordLine& line : folder.lines) {
          std::ranges::for_each(line.phrases, add);
        }
      }
      bit <<= 1U;
    }
    return known;
  }();
  return all;
}

struct Verdict {
  /// Null if we do not read it.
  const Language* language = nullptr;
  bool is_reliable = false;
};

Verdict detected(std::string_view text, const Language* expected) {
  const std::string tag(expected != nullptr ? expected->tag : "");
  const CLD2::CLDHints hints{tag.c_str(), nullptr, CLD2::UNKNOWN_ENCODING, CLD2::UNKNOWN_LANGUAGE};
  std::array<CLD2::Language, 3> languages{};
  std::array<int, 3> percents{};
  std::array<double, 3> scores{};
  int bytes = 0;
  bool is_reliable = false;
  // It may read a few bytes past the end.
  const std::string padded = std::string(text).append(4, ' ');
  const CLD2::Language found = CLD2::ExtDetectLanguageSummary(
      padded.data(), static_cast<int>(text.size()), true, &hints, 0, languages.data(),
      percents.data(), scores.data(), nullptr, &bytes, &is_reliable);
  const std::string_view code = CLD2::LanguageCode(found);
  return {Language::find(code.substr(0, code.find('-'))),
          is_reliable && found != CLD2::UNKNOWN_LANGUAGE};
}

bool has_key(std::string_view sample, const Language& language) {
  return !Lexer(sample, language.dictionary(), nullptr).next_island().empty();
}

// The identifier needs a sentence or two. For less, the words that each language lists have a vote.
const Language& of_latin_text(std::string_view sample, const Language* expected) {
  const std::span<const Language* const> all = Language::all();
  std::vector<int> votes(all.size());
  int words = 0;
  const auto count = [&](const std::string& word) {
    const auto found = known_words().find(word);
    for (std::uint32_t bits = found != known_words().end() ? found->second : 0; bits != 0;
         bits &= bits - 1) {
      ++votes[static_cast<std::size_t>(std::countr_zero(bits))];
    }
    ++words;
  };
  each_word(sample, expected != nullptr && expected != &Language::usual(), count);
  const auto votes_for = [&](const Language* language) {
    return votes[static_cast<std::size_t>(std::ranges::find(all, language) - all.begin())];
  };
  const int most = std::ranges::max(votes);
  const Language* best =
      expected != nullptr && votes_for(expected) == most
          ? expected
          : all[static_cast<std::size_t>(std::ranges::max_element(votes) - votes.begin())];
  // One word is too little to overrule what is expected, and English dates are read in any case.
  if (expected != nullptr && !expected->reads_english() && votes_for(expected) + 1 >= most) {
    best = expected;
  }
  if (best->reads_english()) {
    return Language::usual();
  }
  // It mistakes short texts for those of close languages, so a sentence of listed words outvotes
  // it.
  if (best == expected && votes_for(best) * 4 >= words * 3) {
    return *best;
  }
  const auto [found, is_reliable] = detected(sample, expected);
  if (is_reliable && (found != nullptr ? votes_for(found) * 4 >= most * 3 : most < words)) {
    return found != nullptr ? *found : Language::usual();
  }
  const bool is_clear = std::ranges::count(votes, most) == 1 ? most * 2 > words : most == words;
  // Two words that English has borrowed, or lent, show nothing unless one is about time.
  return best == expected || (is_clear && (most > 2 || has_key(sample, *best))) ? *best
                                                                                : Language::usual();
}

// "Next Friday" has no small word to tell by, and should not cost the words of every language.
bool is_all_english(std::string_view sample) {
  bool is_listed = true;
  each_word(sample, false, [&is_listed](const std::string& word) {
    is_listed = is_listed && Language::usual().dictionary().lexicon.find(word) != nullptr;
  });
  return is_listed;
}

}  // namespace

const Language& identify(std::string_view text, const Language* expected) {
  const bool expects_other = expected != nullptr && !expected->reads_english();
  const Bytes bytes = bytes_in(text);
  // Chinese has English in its dictionary, so it can read a text that has only a word of Chinese.
  const Language& fallback = bytes.of_han > 0 ? Language::named("zh") : Language::usual();
  constexpr std::size_t one_date = 48;
  if (bytes.of_han > 0 && text.size() <= one_date && has_japanese_year(text)) {
    return Language::named("ja");
  }
  // Most texts need no more than this.
  if (!expects_other && bytes.of_other_scripts == 0 &&
      (bytes.of_han * 6 > text.size() ||
       (begins_in_english(text::prefix(text, sample_size)) &&
        (text.size() <= 2 * sample_size || begins_in_english(text::suffix(text, sample_size)))))) {
    return fallback;
  }
  const std::string sample = sample_of(text);
  const Scripts scripts = scripts_of(sample);
  if (scripts.is_japanese) {
    return Language::named("ja");
  }
  if (scripts.other_words > 0 && scripts.other_words * 2 >= scripts.latin_words) {
    if (const Language* found = detected(sample, expected).language;
        found != nullptr && !found->reads_english()) {
      return *found;
    }
  }
  if (scripts.han > 0 && scripts.han >= scripts.latin_words) {
    // Japanese has no long sentence without kana.
    constexpr int longest_in_han_alone = 12;
    return expected == &Language::named("ja") && scripts.han <= longest_in_han_alone ? *expected
                                                                                     : fallback;
  }
  if (scripts.latin_words == 0) {
    return expects_other ? *expected : fallback;
  }
  if (!expects_other && ((scripts.english_words > 0 && scripts.lean == scripts.english_words) ||
                         is_all_english(sample))) {
    return fallback;
  }
  const Language& found = of_latin_text(sample, expected);
  return found.reads_english() ? fallback : found;
}

const Language& identify_near(std::string_view text, std::size_t byte) {
  const std::size_t begin = byte - text::suffix(text.substr(0, byte), sample_size).size();
  return identify(text::prefix(text.substr(begin), 2 * sample_size));
}

}  // namespace nowline::language
