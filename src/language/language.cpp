#include "language/language.hpp"

#include "language/foreign.hpp"
#include "language/identify.hpp"
#include "language/lexer/character.hpp"
#include "language/lexer/dictionary.hpp"
#include "nowline/language.hpp"
#include "text/text.hpp"

namespace nowline {
namespace {

template <class Accept>
text::WordTable lists_of(const Accept& accept) {
  WordLists merged;
  for (const Language* language : Language::all()) {
    for (const auto& [key, words] :
         accept(*language) ? word_lists_in(language->listed_words) : WordLists()) {
      merged[key].insert(merged[key].end(), words.begin(), words.end());
    }
  }
  return text::WordTable(std::move(merged));
}

}  // namespace

static_assert(max_text_bytes == text::most_bytes);

const language::Dictionary& Language::dictionary() const {
  return for_language<language::Dictionary>(*this,
                                            [this] { return language::Dictionary::of(words); });
}

const Wording& Language::wording() const {
  return for_language<Wording>(*this, [this] { return Wording(sentences); });
}

const text::WordTable& Language::lists() const {
  return for_language<text::WordTable>(*this, [this] {
    return lists_of(
        [this](const Language& other) { return &other == this || other.reads_english(); });
  });
}

const text::WordTable& Language::all_lists() {
  static const text::WordTable table = lists_of([](const Language& /*language*/) { return true; });
  return table;
}

const Language* Language::find(std::string_view tag) {
  const auto found = std::ranges::find(all(), tag, &Language::tag);
  return found != all().end() ? *found : nullptr;
}

const Language& Language::named(std::string_view tag) {
  const Language* found = find(tag);
  return found != nullptr ? *found : usual();
}

const Language& Language::of_any(const Locale& locale, std::span<const std::string_view> texts) {
  if (locale.language.empty() && !texts.empty()) {
    const auto longest = std::ranges::max_element(texts, {}, &std::string_view::size);
    if (const Language& found = language::identify(*longest); !found.reads_english()) {
      return found;
    }
    return std::ranges::any_of(texts, is_chinese) ? named("zh") : usual();
  }
  return named(locale.language);
}

std::vector<std::string_view> Language::tags_after(std::vector<std::string_view> keys) {
  std::ranges::transform(all(), std::back_inserter(keys), &Language::tag);
  return keys;
}

bool is_chinese(std::string_view text) {
  using language::Character;
  text::require_readable(text);
  if (text::is_ascii(text)) {
    return false;
  }
  std::size_t han = 0;
  std::size_t words = 0;
  Character previous;
  for (std::size_t position = 0; position < text.size(); position += previous.size) {
    const Character character = language::character_at(text, position);
    han += character.is_ideograph() ? 1 : 0;
    words += character.type == Character::Class::letter && previous.type != character.type ? 1 : 0;
    previous = character;
  }
  return han > 0 && han >= words && !language::is_japanese(text);
}

}  // namespace nowline
