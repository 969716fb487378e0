#include "language/foreign.hpp"

#include <algorithm>
#include <unordered_map>

#include <utf8proc.h>

#include "data/language_foreign_toml.hpp"
#include "language/lexer/character.hpp"
#include "text/sentences.hpp"
#include "text/text.hpp"
#include "text/word_lists.hpp"

namespace nowline::language {
namespace {

const WordLists& lists() {
  static const WordLists all = word_lists_in(data::language_foreign_toml);
  return all;
}

// Without the middle dot and the long mark, which Chinese borrows.
bool is_kana(char32_t code) {
  static const std::u32string forms = [] {
    const std::string& listed = words_in(lists(), "japanese").front();
    std::u32string all;
    for (std::size_t at = 0; at < listed.size(); at += character_at(listed, at).size) {
      all += character_at(listed, at).folded;
    }
    std::ranges::sort(all);
    return all;
  }();
  return (code >= U'ぁ' && code <= U'ゖ') || (code >= U'ァ' && code <= U'ヺ') ||
         (code >= forms.front() && std::ranges::binary_search(forms, code));
}

bool is_of_other_script(const Character& character) {
  constexpr char32_t greek = 0x370;
  constexpr char32_t extended_latin = 0x1E00;
  constexpr char32_t hangul = 0xAC00;
  constexpr char32_t after_hangul = 0xD7A4;
  const char32_t code = character.folded;
  return (code >= hangul && code < after_hangul) ||
         (code >= greek && code < extended_latin &&
          (character.type == Character::Class::letter ||
           utf8proc_category(static_cast<utf8proc_int32_t>(code)) == UTF8PROC_CATEGORY_LO));
}

// The letters of a word of up to eight, in one number.
std::uint64_t packed(std::string_view word) {
  std::uint64_t letters = 0;
  for (const char letter : word.size() <= sizeof letters ? word : "") {
    letters = letters << 8U | (static_cast<unsigned char>(letter) | 0x20U);
  }
  return letters;
}

// 1 for a small word of English, and -1 for one of another language.
int lean_of(std::string_view word) {
  static const auto leans = [] {
    std::unordered_map<std::uint64_t, int> all;
    for (const auto& [name, words] : lists()) {
      for (const std::string_view one :
           text::split(!name.starts_with("japanese") ? std::string_view(words.front()) : "", ' ')) {
        all.emplace(packed(one), name == "english" ? 1 : -1);
      }
    }
    return all;
  }();
  const auto found = leans.find(packed(word));
  return found == leans.end() ? 0 : found->second;
}

// A name says nothing of the sentence around it, whether it has capitals or stands in 《》.
class Tally {
 public:
  explicit Tally(std::string_view text) {
    bool is_in_title = false;
    bool was_other = false;
    for (std::size_t position = 0; position <= text.size();) {
      // Most of a text is the rest of a word.
      const std::size_t run = position;
      while (!word_.empty() && position < text.size() && text::is_letter(text[position])) {
        ++position;
      }
      word_.append(text, run, position - run);
      const Character character = character_at(text, position);
      const bool is_other = character.size > 1 && is_of_other_script(character);
      if (character.type == Character::Class::letter && !is_other) {
        // Nor does a part of an address, a path or a contraction.
        const bool is_joined =
            position > 0 && std::string_view(".@/_'-").find(text[position - 1]) != text.npos;
        is_name_ = word_.empty() ? (character.capital && latin_words > 0) || is_joined : is_name_;
        word_ += character.exact() < accented ? static_cast<char>(character.folded) : accented;
      } else if (!word_.empty()) {
        end_word();
      }
      is_in_title = character.folded == U'《' || (is_in_title && character.folded != U'》');
      han += character.is_ideograph() ? 1 : 0;
      kana += character.size > 1 && is_kana(character.folded) && !is_in_title ? 1 : 0;
      other_words += is_other && !was_other ? 1 : 0;
      was_other = is_other || (was_other && character.folded > accented);
      position += std::max<std::size_t>(character.size, 1);
    }
  }

  bool is_japanese() const {
    return kana > 0 && kana * 8 >= han && kana + han >= latin_words && kana >= 4 * lean;
  }

  int han = 0;
  int kana = 0;
  int latin_words = 0;
  int other_words = 0;
  /// English words less foreign ones, of those that tell.
  int lean = 0;
  int english_words = 0;

 private:
  /// Stands for any letter beyond ASCII.
  static constexpr char accented = 0x7F;

  void end_word() {
    ++latin_words;
    const int own = word_.find(accented) != std::string::npos ? -1 : lean_of(word_);
    english_words += std::max(own, 0);
    // The "de la" of Café de la Paix.
    lean += is_name_ ? std::max(own, 0) + since_name_.value_or(0) : own;
    since_name_ =
        is_name_ ? 0 : (since_name_ && own < 0 ? std::optional(*since_name_ + 1) : std::nullopt);
    word_.clear();
  }

  std::string word_;
  bool is_name_ = false;
  /// How many words have followed a name, if all were foreign.
  std::optional<int> since_name_;
};

}  // namespace

bool has_japanese_year(std::string_view text) {
  static const std::vector<std::string_view> eras =
      text::split(words_in(lists(), "japanese_eras").front(), ' ');
  return std::ranges::any_of(eras, [text](std::string_view era) {
    const std::size_t at = text.find(era);
    constexpr std::size_t longest_year = 9;
    return at != text.npos && text.substr(at + era.size(), longest_year).find("年") != text.npos;
  });
}

bool begins_in_english(std::string_view text) {
  int english = 0;
  for (std::size_t begin = 0; begin < text.size() && english < 2; ++begin) {
    std::size_t end = begin;
    while (end < text.size() && text::is_letter(text[end])) {
      ++end;
    }
    const int lean = end > begin ? lean_of(text.substr(begin, end - begin)) : 0;
    if (lean < 0 || (end < text.size() && static_cast<unsigned char>(text[end]) >= 0x80)) {
      return false;
    }
    english += lean;
    begin = end;
  }
  return english > 0;
}

Scripts scripts_of(std::string_view text) {
  const Tally all(text);
  return {all.is_japanese(), all.han,           all.latin_words,
          all.other_words,   all.english_words, all.lean};
}

bool is_japanese(std::string_view text) {
  // Every kana begins with this byte.
  return text.find('\xE3') != std::string_view::npos && Tally(text).is_japanese();
}

bool is_in_foreign_sentence(std::string_view text, Span bytes) {
  const Tally all(text::sentence_around(text, bytes.begin, bytes.end));
  if (all.is_japanese() || all.other_words > all.latin_words + all.han) {
    return true;
  }
  if (all.lean > 0 || all.han > 0) {
    return false;
  }
  // "tomorrow" speaks for English. "15:00", "3pm" and "April" hardly do.
  const std::string_view words = text.substr(bytes.begin, bytes.end - bytes.begin);
  const int own = Tally(words).latin_words;
  const bool is_shared =
      character_at(words, 0).capital || std::ranges::any_of(words, text::is_digit);
  const int lean = all.lean + std::max(own - (is_shared ? 1 : 0), 0);
  return lean < 0 || (lean == 0 && all.other_words > all.latin_words - own);
}

}  // namespace nowline::language
