#include <fstream>
#include <sstream>

#include <fmt/format.h>

#include "language/compiler/rules.hpp"

namespace {

// A file that has not changed is not compiled again.
void write(const std::filesystem::path& file, const std::string& content) {
  std::ostringstream known;
  known << std::ifstream(file).rdbuf();
  if (known.str() != content) {
    std::ofstream(file) << content;
  }
}

}  // namespace

// nowline_rule_compiler DATA_FOLDER TABLES.cpp RULES.cpp…
int main(int count, char** values) {
  using namespace nowline::compiler;
  const std::vector<std::string> arguments(values + 1, values + count);
  try {
    const std::vector<Folder> folders = folders_in(arguments.at(0));
    Words words(folders);
    const Rules rules(folders, words);
    write(arguments.at(1), words.tables());
    for (std::size_t index = 2; index < arguments.size(); ++index) {
      write(arguments[index], rules.part(index - 2, arguments.size() - 2));
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
  return 0;
}
