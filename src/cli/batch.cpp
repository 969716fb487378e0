#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <latch>
#include <thread>

#include <fmt/format.h>
#include <unistd.h>

#include "adapters/mcp.hpp"
#include "adapters/operations.hpp"
#include "cli/arguments.hpp"
#include "nowline/language.hpp"
#include "store/workers.hpp"
#include "text/text.hpp"

namespace nowline::cli {
namespace {

using Lines = std::span<const std::string_view>;

int cores() {
  static const int count = static_cast<int>(std::thread::hardware_concurrency());
  return count;
}

bool is_blank(std::string_view line) {
  return text::trim(text::without_byte_order_mark(line)).empty();
}

void print_reply(std::string_view reply) {
  if (!reply.empty()) {
    std::fwrite(reply.data(), 1, reply.size(), stdout);
    std::fputc('\n', stdout);
  }
}

// Gives `answer` the lines that have come together.
void read_lines(const std::function<void(Lines)>& answer) {
  std::vector<char> buffer(std::size_t{1} << 20U);
  std::string begun;
  // Past the limit one more byte is kept, which is enough to have the line refused.
  const auto extend = [&begun](std::string_view bytes) {
    begun += bytes.substr(0, max_text_bytes + 1 - begun.size());
  };

  // Not getline: replies are flushed when the input pauses, and only read() shows where it does.
  for (ssize_t size = 0; (size = read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
    std::string_view bytes(buffer.data(), size);
    std::vector<std::string_view> lines;
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
      lines.push_back(bytes.substr(0, end));
      bytes.remove_prefix(end + 1);
    }
    if (!lines.empty()) {
      extend(lines.front());
      lines.front() = begun;
      answer(lines);
      begun.clear();
      std::fflush(stdout);
    }
    extend(bytes);
  }
  answer(std::array<std::string_view, 1>{begun});
}

// The replies that depend on no other line, worked out on every core. The others are left empty.
std::vector<std::string> stateless_replies(ops::Service& service, Lines lines,
                                           store::Workers& helpers) {
  constexpr std::size_t lines_at_once = 8;
  constexpr std::size_t lines_for_a_thread = 32;
  const std::size_t threads = std::min<std::size_t>(cores(), lines.size() / lines_for_a_thread);
  std::vector<std::string> replies(lines.size());
  if (threads < 2) {
    return replies;
  }
  std::atomic<std::size_t> next = 0;
  // A helper may still be inside its count_down when the wait ends.
  const auto working = std::make_shared<std::latch>(threads);
  const auto work = [&, working] {
    for (std::size_t first = 0; (first = next.fetch_add(lines_at_once)) < lines.size();) {
      for (std::size_t index = first; index < std::min(first + lines_at_once, lines.size());
           ++index) {
        replies[index] = adapters::run_if_stateless(service, lines[index]);
      }
    }
    working->count_down();
  };
  for (std::size_t helper = 1; helper < threads; ++helper) {
    helpers.post(work);
  }
  work();
  working->wait();
  return replies;
}

}  // namespace

int run_batch(ops::Service& service, Arguments& /*arguments*/) {
  store::Workers helpers(cores() - 1);
  helpers.linger();
  std::size_t number = 0;
  read_lines([&](Lines lines) {
    const std::vector<std::string> replies = stateless_replies(service, lines, helpers);
    for (std::size_t index = 0; index < lines.size(); ++index) {
      ++number;
      try {
        if (replies[index].empty() && !is_blank(lines[index])) {
          print_reply(adapters::run(service, lines[index]).json);
        }
        print_reply(replies[index]);
      } catch (const std::exception& error) {
        print_reply(ops::error_text(error, fmt::format("Line {}: ", number)));
      }
    }
  });
  return 0;
}

int run_mcp(ops::Service& service, Arguments& /*arguments*/) {
  read_lines([&service](Lines lines) {
    for (const std::string_view line : lines) {
      print_reply(is_blank(line) ? "" : adapters::answer_mcp(service, line).json);
    }
  });
  return 0;
}

}  // namespace nowline::cli
