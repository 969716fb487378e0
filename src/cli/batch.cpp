#include <array>
#include <cstdio>

#include <fmt/format.h>
#include <unistd.h>

#include "adapters/mcp.hpp"
#include "adapters/operations.hpp"
#include "cli/arguments.hpp"
#include "nowline/language.hpp"
#include "text/text.hpp"

namespace nowline::cli {
namespace {

using Reply = std::function<std::string(std::string_view line, std::size_t number)>;

void answer(const Reply& reply_to, std::string_view line, std::size_t number) {
  std::string reply =
      text::trim(text::without_byte_order_mark(line)).empty() ? "" : reply_to(line, number);
  reply += reply.empty() ? "" : "\n";
  std::fwrite(reply.data(), 1, reply.size(), stdout);
}

void answer_lines(const Reply& reply_to) {
  std::array<char, 65536> buffer{};
  std::string line;
  std::size_t number = 0;
  // Past the limit one more byte is kept, which is enough to have the line refused.
  const auto extend = [&line](std::string_view bytes) {
    line += bytes.substr(0, max_text_bytes + 1 - line.size());
  };

  // Not getline: replies are flushed when the input pauses, and only read() shows where it does.
  for (ssize_t size = 0; (size = read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
    std::string_view bytes(buffer.data(), size);
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
      extend(bytes.substr(0, end));
      answer(reply_to, line, ++number);
      line.clear();
      bytes.remove_prefix(end + 1);
    }
    extend(bytes);
    std::fflush(stdout);
  }
  answer(reply_to, line, ++number);
}

}  // namespace

int run_batch(ops::Service& service, Arguments& /*arguments*/) {
  answer_lines([&service](std::string_view line, std::size_t number) {
    try {
      return adapters::run(service, line).json;
    } catch (const std::exception& error) {
      return ops::error_text(error, fmt::format("Line {}: ", number));
    }
  });
  return 0;
}

int run_mcp(ops::Service& service, Arguments& /*arguments*/) {
  answer_lines([&service](std::string_view line, std::size_t /*number*/) {
    return adapters::answer_mcp(service, line).json;
  });
  return 0;
}

}  // namespace nowline::cli
