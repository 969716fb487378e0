#pragma once

#include "conversation/protocols/protocol.hpp"

// Replacing and withholding the calls of an OpenAI Responses reply.
namespace nowline::conversation::responses {

// As Protocol has them.
std::vector<std::string> resume(const Resumption& how);
void withhold(JsonValue body, const Notice& notice, Splices& splices);
std::string item_of_notice(std::string_view reply);
void reconcile(JsonValue body, const Divergence& divergence, Splices& splices);

}  // namespace nowline::conversation::responses
