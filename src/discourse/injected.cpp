#include "discourse/injected.hpp"

#include <fmt/format.h>

#include "discourse/cues.hpp"
#include "text/text.hpp"

namespace nowline::discourse {

bool is_tagged_context(std::string_view text) {
  constexpr std::size_t longest_tag = 64;
  text = text::trim(text);
  if (text.starts_with('#')) {
    text = text::trim(text.substr(std::min(text.find('\n'), text.size())));
  }
  const std::size_t end =
      text.starts_with('<') ? text.substr(0, longest_tag).find(">\n") : text.npos;
  if (end == std::string_view::npos) {
    return false;
  }
  const std::string_view tag = text.substr(1, end - 1);
  return text.ends_with(fmt::format("</{}>", tag)) && !gist_of(tag).cues.has(Cue::text);
}

}  // namespace nowline::discourse
