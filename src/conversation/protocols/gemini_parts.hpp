#pragma once

#include "conversation/protocols/protocol.hpp"

// The parts of Gemini's messages, and how a reply's calls are replaced and withheld.
namespace nowline::conversation::gemini_parts {

/// Its API takes a field as `functionCall` or as `function_call`.
JsonValue field(JsonValue object, std::string_view name);
/// It also takes one value in place of a list.
std::vector<JsonValue> list_of(JsonValue value);

std::vector<JsonValue> parts_of(JsonValue candidate);
std::size_t index_of(JsonValue candidate);
bool is_call(JsonValue part);
void append_part(JsonValue candidate, std::string_view text, Splices& splices);

// As Protocol has them.
std::vector<std::string> resume(const Resumption& how);
void withhold(JsonValue body, std::size_t choice, const Notice& notice, Splices& splices);

}  // namespace nowline::conversation::gemini_parts
