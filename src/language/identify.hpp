#pragma once

#include <string_view>

#include "language/language.hpp"

namespace nowline::language {

/// The language whose dictionary and rules read a text. A text too short to tell takes `expected`,
/// which may be null. One in a language that we do not read gets the usual one, for its figures.
const Language& identify(std::string_view text, const Language* expected = nullptr);

/// Of the words around a byte, at a cost that does not grow with the text.
const Language& identify_near(std::string_view text, std::size_t byte);

inline const Language& identify(std::string_view text, const Locale& locale) {
  return identify(text, Language::find(locale.language));
}

}  // namespace nowline::language
