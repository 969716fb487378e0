#include "nowline/locale.hpp"

#include <algorithm>

#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline {
namespace {

Locale read_locale(std::string_view tag) {
  std::string spelling = text::lower(tag.substr(0, tag.find('.')));
  std::ranges::replace(spelling, '_', '-');
  std::vector<std::string_view> parts = text::split(spelling, '-');

  const auto has_letters = [&parts](std::size_t index, std::size_t least, std::size_t most) {
    return parts[index].size() >= least && parts[index].size() <= most &&
           std::ranges::all_of(parts[index], text::is_letter);
  };
  if (parts.size() > 1 && has_letters(1, 4, 4)) {
    parts.erase(parts.begin() + 1);  // A script, such as Hans, decides nothing here.
  }
  const auto has_region = [&] {
    return has_letters(1, 2, 2) || (parts[1].size() == 3 && text::integer(parts[1]));
  };
  if (parts.empty() || parts.size() > 2 || !has_letters(0, 2, 3) ||
      (parts.size() == 2 && !has_region())) {
    throw Error(ErrorCode::invalid_locale,
                text::quoted(tag) +
                    " is not a locale. Write a language with an optional region, such as en, "
                    "en-GB or zh-CN.");
  }

  Locale locale{std::string(parts[0]), parts.size() == 2 ? text::upper(parts[1]) : ""};
  if (locale.region == "UK") {
    locale.region = "GB";
  }
  return locale;
}

}  // namespace

Locale Locale::parse(std::string_view tag) {
  // Request after request names the same one.
  thread_local std::pair<std::string, Locale> last;
  if (tag.empty() || tag != last.first) {
    last = {std::string(tag), read_locale(tag)};
  }
  return last.second;
}

}  // namespace nowline
