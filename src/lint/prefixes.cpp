#include <algorithm>
#include <optional>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "lint/inspect.hpp"
#include "nowline/error.hpp"
#include "nowline/language.hpp"
#include "text/text.hpp"

namespace nowline::lint {
namespace {

// A provider's cache sees no breakpoints, and a string as one text part.
void flatten(const Json& value, const std::string& path, std::vector<Place>& leaves) {
  if (!value.is_structured()) {
    leaves.push_back({path, to_plain_text(value)});
    return;
  }
  for (const auto& inner : value.items()) {
    const std::string& key = inner.key();
    if (key != "cache_control" && key != "prompt_cache_breakpoint" &&
        (key != "type" || !value.contains("text"))) {
      flatten(inner.value(),
              fmt::format(fmt::runtime(value.is_array() ? "{}[{}]" : "{}.{}"), path, key), leaves);
    }
  }
}

std::vector<Place> prefix_of(std::string_view input) {
  const Json json = parse_json(input);
  const Json body = json.is_object() ? json.value("request", json) : Json();
  if (!body.contains("messages") && !body.contains("input")) {
    throw Error(ErrorCode::invalid_request,
                "Only two request bodies can be compared, each with `messages` or `input`.");
  }
  std::vector<Place> leaves;
  for (const char* key : {"model", "tools", "system", "instructions", "messages", "input"}) {
    if (body.contains(key)) {
      flatten(body[key], key, leaves);
    }
  }
  return leaves;
}

struct Excerpt {
  std::string text;
  bool is_time = false;
};

Excerpt excerpt_at(std::string_view text, std::size_t byte, const Inspection& inspection) {
  for (const Mention& mention : scan(text, inspection.context, inspection.policy)) {
    if (mention.bytes.begin <= byte && byte < mention.bytes.end) {
      return {mention.text, true};
    }
  }
  const std::size_t begin = text::prefix(text, byte - std::min<std::size_t>(byte, 20)).size();
  return {std::string(text::prefix(text.substr(begin), 60)),
          text::trim(text.substr(byte)).starts_with("<time_note>")};
}

}  // namespace

std::optional<Difference> first_difference(std::string_view first, std::string_view second,
                                           const Inspection& inspection) {
  const std::vector<Place> earlier = prefix_of(first);
  const std::vector<Place> later = prefix_of(second);
  const auto [one, other] = std::ranges::mismatch(earlier, later, {}, &Place::text, &Place::text);
  if (one == earlier.end() || other == later.end()) {
    return std::nullopt;
  }

  const std::size_t byte =
      text::prefix(one->text, std::ranges::mismatch(one->text, other->text).in1 - one->text.begin())
          .size();
  const Excerpt was = excerpt_at(one->text, byte, inspection);
  const Excerpt is = excerpt_at(other->text, byte, inspection);
  return Difference{other->path, text::length(std::string_view(one->text).substr(0, byte)),
                    was.text, is.text, was.is_time || is.is_time};
}

}  // namespace nowline::lint
