#include "cli/batch.hpp"

#include <array>
#include <cstdio>

#include <fmt/format.h>
#include <unistd.h>

#include "nowline/language.hpp"
#include "ops/operations.hpp"
#include "time/text.hpp"

namespace nowline::cli {
namespace {

void answer(ops::Service& service, std::string_view line, std::size_t number) {
  if (text::trim(text::without_byte_order_mark(line)).empty()) {
    return;
  }
  std::string reply;
  try {
    reply = ops::run(service, line).text();
  } catch (const std::exception& error) {
    reply = ops::error_text(error, fmt::format("Line {}: ", number));
  }
  reply += '\n';
  std::fwrite(reply.data(), 1, reply.size(), stdout);
}

}  // namespace

void run_batch(ops::Service& service) {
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
      answer(service, line, ++number);
      line.clear();
      bytes.remove_prefix(end + 1);
    }
    extend(bytes);
    std::fflush(stdout);
  }
  answer(service, line, ++number);
}

}  // namespace nowline::cli
