#include "language/language.hpp"

#include <algorithm>
#include <array>

#include "language/en/english.hpp"
#include "language/zh/chinese.hpp"
#include "nowline/language.hpp"
#include "text/text.hpp"

namespace nowline {
namespace {

static_assert(max_text_bytes == text::most_bytes);

template <class Test>
const Language* first_language(const Test& test) {
  const auto found = std::ranges::find_if(Language::all(), test);
  return found == Language::all().end() ? nullptr : *found;
}

}  // namespace

std::span<const Language* const> Language::all() {
  static constexpr std::array languages = {&language::en::language, &language::zh::language};
  return languages;
}

const Language& Language::named(std::string_view tag) {
  const Language* found = first_language([tag](const Language* one) { return one->tag == tag; });
  return found != nullptr ? *found : usual();
}

const Language& Language::of_any(const Locale& locale, std::span<const std::string_view> texts) {
  const Language* found = first_language([&](const Language* one) {
    return locale.language.empty() && one->is_used_in != nullptr &&
           std::ranges::any_of(texts, one->is_used_in);
  });
  return found != nullptr ? *found : named(locale.language);
}

const Language* Language::owning(std::span<const language::Token> tokens) {
  return first_language(
      [tokens](const Language* one) { return std::ranges::any_of(tokens, one->grammar.owns); });
}

std::vector<std::string_view> Language::tags_after(std::vector<std::string_view> keys) {
  std::ranges::transform(all(), std::back_inserter(keys), &Language::tag);
  return keys;
}

}  // namespace nowline
