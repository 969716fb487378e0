#include "conversation/protocols/protocol.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "conversation/protocols/content.hpp"
#include "conversation/protocols/mounts.hpp"
#include "text/text.hpp"

namespace nowline::conversation {

std::span<const Protocol* const> Protocol::all() {
  static const std::array protocols = {&openai_chat(), &openai_responses(),    &anthropic(),
                                       &gemini(),      &gemini_interactions(), &bedrock_converse(),
                                       &ollama()};
  return protocols;
}

std::string Protocol::choices() {
  const auto names = std::views::transform(all().first(all().size() - 1), &Protocol::name);
  return fmt::format("{} or {} [{}]", fmt::join(names, ", "), all().back()->name, usual().name);
}

const Protocol& Protocol::named(std::string_view name, ErrorCode code) {
  for (const Protocol* protocol : all()) {
    if (!name.empty() && (protocol->name == name || protocol->short_name == name)) {
      return *protocol;
    }
  }
  throw Error(code, fmt::format("{} is not a protocol. Give {}.", text::quoted(name), choices()));
}

// Providers take a path with a slash too many for the same path.
std::optional<Protocol::Route> Protocol::route_of(std::string_view path, bool has_base) {
  const std::string plain = fmt::format("/{}", fmt::join(text::split(path, '/'), "/"));
  if (std::ranges::any_of(all(),
                          [&plain](const Protocol* one) { return one->is_lookalike(plain); })) {
    return std::nullopt;
  }
  if (auto found = invoked_on_bedrock(plain)) {
    return found;
  }
  for (const Protocol* protocol : all()) {
    if (auto found = protocol->route(plain, has_base)) {
      found->model = found->model.empty() ? deployment_in(plain) : found->model;
      return found;
    }
  }
  return std::nullopt;
}

std::optional<Protocol::Route> Protocol::collecting(std::string_view path) {
  const std::vector<std::string_view> steps = text::split(path, '/');
  for (const Protocol* protocol : all()) {
    if (protocol->has_background && steps.size() >= 2 &&
        steps.end()[-2] == protocol->path.substr(1)) {
      return Route{.protocol = protocol, .job = Job::collect, .reply = std::string(steps.back())};
    }
  }
  return std::nullopt;
}

std::optional<Protocol::Route> Protocol::route(std::string_view own_path, bool has_base) const {
  for (const auto& [own, job] : {std::pair(path, Job::answer),
                                 {counting_path, Job::count_tokens},
                                 {compacting_path, Job::compact}}) {
    if (!own.empty() && (has_base ? own_path.ends_with(own) : own_path == own)) {
      return Route{this, job};
    }
  }
  return std::nullopt;
}

const Protocol& Protocol::of_request(std::string_view path, const http::Headers& headers) {
  const auto found = std::find_if(all().rbegin(), all().rend(),
                                  [&](const Protocol* one) { return one->claims(path, headers); });
  return found == all().rend() ? usual() : **found;
}

const Protocol& Protocol::of_body(JsonValue body) {
  const auto found =
      std::ranges::find_if(all(), [body](const Protocol* one) { return one->recognises(body); });
  return found == all().end() ? usual() : **found;
}

void Protocol::add_note(const Turn& turn, std::string_view note, bool is_part,
                        Splices& splices) const {
  const JsonValue last = turn.content.is_string() ? turn.content : turn.content.back()["text"];
  if (!is_part && last.is_string()) {
    splices.append_text(last, fmt::format("\n\n{}", note));
  } else if (turn.content.is_array()) {
    splices.append_element(turn.content, text_part(text_part_type, note));
  } else {
    splices.wrap(turn.content, fmt::format(R"([{{"type":"{}","text":)", text_part_type),
                 "}," + text_part(text_part_type, note) + ']');
  }
}

void Protocol::add_follow_up(JsonValue /*body*/, const Turn& turn, std::string_view text,
                             Splices& splices) const {
  const std::string message = R"({"role":"user","content":)" + json_string(text) + '}';
  if (turn.message.is_string()) {  // It is the whole input.
    splices.wrap(turn.message, R"([{"role":"user","content":)", "}," + message + ']');
  } else {
    splices.insert_after(turn.message, message);
  }
}

std::string Protocol::error_body(int status, std::string_view code,
                                 std::string_view message) const {
  return fmt::format(R"({{"error":{{"message":{},"type":"{}","param":null,"code":{}}}}})",
                     json_string(message), status >= 500 ? "server_error" : "invalid_request_error",
                     json_string(code));
}

}  // namespace nowline::conversation
