#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

namespace nowline {

class ScratchFolder {
 public:
  ScratchFolder() { path_ = mkdtemp(path_.data()); }
  ~ScratchFolder() { std::filesystem::remove_all(path_); }

  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::filesystem::path path() const { return path_; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "nowline-XXXXXX";
};

}  // namespace nowline
