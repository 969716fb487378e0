#include "files/program.hpp"

#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files/text_file.hpp"
#include "json/quote.hpp"
#include "text/text.hpp"

namespace nowline::files {

std::string output_of(std::vector<std::string> command, std::string_view package) {
  const ScratchFolder folder;
  const std::string output = folder.path() + "/output";
  const std::string errors = folder.path() + "/errors";
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, output.c_str(), O_WRONLY | O_CREAT,
                                   S_IRUSR);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, errors.c_str(), O_WRONLY | O_CREAT,
                                   S_IRUSR);
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& one) { return one.data(); });

  pid_t child = 0;
  const int failure =
      posix_spawnp(&child, arguments[0], &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (failure != 0) {
    throw MissingProgram(
        ErrorCode::invalid_document,
        fmt::format("It needs the program {} ({}). On Debian, run: apt-get install {}", command[0],
                    std::strerror(failure), package));
  }
  if (int status = 0; waitpid(child, &status, 0) != child || status != 0) {
    throw Error(ErrorCode::invalid_document,
                fmt::format("{} failed: {}", command[0],
                            json_string(text::prefix(text::trim(read_file(errors)), 200))));
  }
  return read_file(output, std::size_t{1} << 30U);
}

}  // namespace nowline::files
