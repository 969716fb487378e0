#include "conversation/protocols/gemini_parts.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "conversation/protocols/content.hpp"
#include "text/text.hpp"

namespace nowline::conversation::gemini_parts {
namespace {

// The SDKs drop a turn from a chat's history if any of its pieces has no part.
void set_parts(JsonValue candidate, const std::vector<std::string>& parts, Splices& splices) {
  splices.set(
      candidate, "content",
      fmt::format(R"({{"role":"model","parts":[{}]}})",
                  parts.empty() ? text_part("", "") : fmt::to_string(fmt::join(parts, ","))));
}

void end_with(const Notice& notice, JsonValue candidate, std::vector<std::string>& parts,
              Splices& splices) {
  if (notice.is_refusal) {
    splices.set(candidate, "finishReason", R"("MALFORMED_FUNCTION_CALL")");
    splices.set(candidate, "finishMessage", json_string(notice.text));
  } else {
    parts.push_back(text_part("", notice.text));
  }
}

class PartResuming {
 public:
  explicit PartResuming(const Resumption& how) : how_(how), gap_(how.gap()) {}

  std::vector<std::string> run() {
    std::vector<std::string> events;
    for (const std::string& event : how_.events) {
      bool says_something = false;
      std::string edited = edited_event(event, [&](JsonValue data, Splices& splices) {
        if (data["responseId"].is_string() && !how_.shown.id.empty()) {
          splices.replace(data["responseId"], json_string(how_.shown.id));
        }
        says_something = data["candidates"].empty();
        for (const JsonValue candidate : list_of(data["candidates"])) {
          says_something = edit(candidate, splices) || says_something;
        }
      });
      if (says_something) {
        events.push_back(std::move(edited));
      }
    }
    return events;
  }

 private:
  // A call's signature is in its own part, so it stays or goes with the call.
  bool keeps(JsonValue part) const {
    return is_call(part)
               ? how_.keeps_calls
               : (part["thought"].raw() == "true" ? how_.keeps_reasoning : how_.keeps_text);
  }

  // Gives whether anything is left of it.
  bool edit(JsonValue candidate, Splices& splices) {
    const std::size_t index = index_of(candidate);
    if (!candidate.is_object() || (index < how_.spared.size() && how_.spared[index])) {
      return true;
    }
    std::vector<std::string> parts;
    for (const JsonValue part : parts_of(candidate)) {
      if (keeps(part)) {
        if (!gap_.empty() && !text_of_part(part).text().empty()) {
          parts.push_back(text_part("", std::exchange(gap_, "")));
        }
        parts.emplace_back(part.raw());
      }
    }
    const bool finishes = candidate["finishReason"].is_string();
    if (finishes && !how_.notice.text.empty() && finished_.insert(index).second) {
      end_with(how_.notice, candidate, parts, splices);
    }
    set_parts(candidate, parts, splices);
    return finishes || !parts.empty();
  }

  const Resumption& how_;
  std::string_view gap_;
  std::set<std::size_t> finished_;
};

}  // namespace

JsonValue field(JsonValue object, std::string_view name) {
  if (const JsonValue value = object[name]; !value.is_missing()) {
    return value;
  }
  std::string other;
  for (const char letter : name) {
    other += letter < 'a' ? '_' + text::lower({&letter, 1}) : std::string(1, letter);
  }
  return object[other];
}

std::vector<JsonValue> list_of(JsonValue value) {
  std::vector<JsonValue> list;
  for (const JsonValue element : value.is_array() ? value : JsonValue()) {
    list.push_back(element);
  }
  return value.is_object() ? std::vector{value} : list;
}

std::vector<JsonValue> parts_of(JsonValue candidate) {
  return list_of(candidate["content"]["parts"]);
}

std::size_t index_of(JsonValue candidate) {
  return static_cast<std::size_t>(candidate["index"].integer().value_or(0));
}

bool is_call(JsonValue part) {
  return field(part, "functionCall").is_object();
}

void append_part(JsonValue candidate, std::string_view text, Splices& splices) {
  if (const JsonValue parts = candidate["content"]["parts"]; parts.is_array()) {
    splices.append_element(parts, text_part("", text));
  } else if (candidate.is_object()) {
    set_parts(candidate, {text_part("", text)}, splices);
  }
}

std::vector<std::string> resume(const Resumption& how) {
  return PartResuming(how).run();
}

void withhold(JsonValue body, std::size_t choice, const Notice& notice, Splices& splices) {
  for (const JsonValue chunk : list_of(body)) {
    for (const JsonValue candidate : list_of(chunk["candidates"])) {
      std::vector<std::string> kept;
      bool has_call = false;
      for (const JsonValue part : parts_of(candidate)) {
        has_call = has_call || is_call(part);
        if (!is_call(part)) {
          kept.emplace_back(part.raw());
        }
      }
      const bool is_last = body.is_object() || candidate["finishReason"];
      if ((has_call || is_last) && index_of(candidate) == choice) {
        if (is_last) {
          end_with(notice, candidate, kept, splices);
        }
        set_parts(candidate, kept, splices);
      }
    }
  }
}

}  // namespace nowline::conversation::gemini_parts
