#pragma once

#include <string>
#include <vector>

#include "nowline/error.hpp"

namespace nowline::files {

class MissingProgram : public Error {
 public:
  using Error::Error;
};

/// Runs a program from the PATH, with no shell, and gives what it prints. Throws MissingProgram,
/// naming the Debian package, or Error with the program's own complaint.
std::string output_of(std::vector<std::string> command, std::string_view package);

}  // namespace nowline::files
