#include "language/language.hpp"

#include "language/foreign.hpp"
#include "language/lexer/character.hpp"
#include "language/lexer/dictionary.hpp"
#include "nowline/language.hpp"
#include "text/text.hpp"

namespace nowline {

static_assert(max_text_bytes == text::most_bytes);

const language::Dictionary& Language::dictionary() const {
  return for_language<language::Dictionary>(*this,
                                            [this] { return language::Dictionary::of(words); });
}

const Wording& Language::wording() const {
  return for_language<Wording>(*this, [this] { return Wording(sentences); });
}

const Language& Language::named(std::string_view tag) {
  const auto found = std::ranges::find(all(), tag, &Language::tag);
  return found != all().end() ? **found : usual();
}

const Language& Language::of_any(const Locale& locale, std::span<const std::string_view> texts) {
  return named(locale.language.empty() && std::ranges::any_of(texts, is_chinese)
                   ? "zh"
                   : std::string_view(locale.language));
}

const Language& Language::reader_of(std::string_view text) {
  return std::ranges::any_of(text, [](char byte) { return byte < 0; }) ? named("zh") : usual();
}

std::vector<std::string_view> Language::tags_after(std::vector<std::string_view> keys) {
  std::ranges::transform(all(), std::back_inserter(keys), &Language::tag);
  return keys;
}

bool is_chinese(std::string_view text) {
  using language::Character;
  text::require_readable(text);
  std::size_t han = 0;
  std::size_t words = 0;
  Character previous;
  for (std::size_t position = 0; position < text.size(); position += previous.size) {
    const Character character = language::character_at(text, position);
    han += character.type == Character::Class::han ? 1 : 0;
    words += character.type == Character::Class::letter && previous.type != character.type ? 1 : 0;
    previous = character;
  }
  return han > 0 && han >= words && !language::is_japanese(text);
}

}  // namespace nowline
