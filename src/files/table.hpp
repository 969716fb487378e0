#pragma once

#include <filesystem>

#include "ops/intake.hpp"

namespace nowline::files {

/// Adds the rows of a CSV or JSON file, each with its line. Throws Error if the file as a whole
/// cannot be read.
void read_table(const std::filesystem::path& file, const retrieval::PassageDetails& details,
                ops::Intake& intake);

}  // namespace nowline::files
