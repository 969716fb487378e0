#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace nowline::store {

/// Lines that outlive a killed process, kept until they are in the database. Appending one is a
/// single write, where a commit is several and a change of thread.
///
/// Another process could not find what is only here. So each process holds a lock on the folder
/// above, and a line counts as kept only if nobody else holds one. One that arrives later
/// waits for the lines that are left. It is for one thread at a time.
class Journal {
 public:
  explicit Journal(std::filesystem::path folder) : folder_(std::move(folder)) {}
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// Announces this process, and gives the files of those that were killed, oldest first.
  std::vector<std::filesystem::path> arrive();

  /// Whether no other process has arrived and is still there.
  bool is_alone() const;

  /// False if it could not be written.
  bool append(std::string_view line);

  /// The oldest line is in the database.
  void release_oldest();

  /// The whole lines of a file. Its last may have been cut short.
  static std::vector<std::string> lines_in(const std::filesystem::path& file);

 private:
  struct Segment {
    std::filesystem::path file;
    int descriptor = -1;
    std::size_t bytes = 0;
    std::size_t unreleased = 0;
  };

  bool begin_segment();

  std::filesystem::path folder_;
  int presence_ = -1;
  std::deque<Segment> segments_;
  std::uint64_t serial_ = 0;
};

}  // namespace nowline::store
