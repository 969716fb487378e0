#pragma once

#include "conversation/protocols/protocol.hpp"

// Replacing and withholding the calls of an Anthropic reply.
namespace nowline::conversation::anthropic_blocks {

bool is_reasoning(JsonValue block);

/// Adds the id of a call that the provider runs itself, or removes it at that call's result.
void track_unfinished(JsonValue block, std::vector<std::string>& unfinished);

std::vector<std::string> text_events(std::int64_t index, std::string_view text);

// As Protocol has them.
std::vector<std::string> resume(const Resumption& how);
void withhold(JsonValue body, const Notice& notice, Splices& splices);

}  // namespace nowline::conversation::anthropic_blocks
