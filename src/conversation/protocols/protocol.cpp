#include "conversation/protocols/protocol.hpp"

#include <fmt/format.h>

#include "nowline/error.hpp"
#include "text/text.hpp"

namespace nowline::conversation {

const Protocol& Protocol::named(std::string_view name) {
  for (const Protocol* protocol : {&openai_chat(), &openai_responses(), &anthropic()}) {
    if (protocol->name() == name) {
      return *protocol;
    }
  }
  throw Error(
      ErrorCode::invalid_request,
      text::quoted(name) + " is not a protocol. Give openai-chat, openai-responses or anthropic.");
}

std::string Protocol::error_body(int status, std::string_view code,
                                 std::string_view message) const {
  return fmt::format(R"({{"error":{{"message":{},"type":"{}","param":null,"code":{}}}}})",
                     json_string(message), status >= 500 ? "server_error" : "invalid_request_error",
                     json_string(code));
}

}  // namespace nowline::conversation
