#include "store/journal.hpp"

#include <fstream>
#include <set>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "text/file.hpp"

namespace nowline::store {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr std::string_view extension = ".journal";
// Under steady load no file is ever empty, so a full one is left to drain and a new one begun.
constexpr std::size_t segment_bytes = std::size_t{1} << 20U;

int open_file(const fs::path& file, int flags) {
  return open(file.c_str(), flags | O_CLOEXEC, 0600);  // NOLINT(cppcoreguidelines-pro-type-vararg)
}

// Its writer holds a lock for as long as it lives.
bool is_abandoned(const fs::path& file) {
  const int descriptor = open_file(file, O_RDONLY);
  const bool is_free = descriptor >= 0 && flock(descriptor, LOCK_SH | LOCK_NB) == 0;
  close(descriptor);
  return is_free;
}

}  // namespace

Journal::~Journal() {
  for (const Segment& segment : segments_) {
    if (std::error_code gone; segment.unreleased == 0) {
      fs::remove(segment.file, gone);
    }
    close(segment.descriptor);
  }
  close(presence_);
}

std::vector<fs::path> Journal::arrive() {
  std::error_code failed;
  std::ignore = make_private_folder(folder_.parent_path());  // The next step tells.
  presence_ = open_file(folder_.parent_path(), O_RDONLY);
  struct flock shared{.l_type = F_RDLCK, .l_whence = SEEK_SET};
  if (fcntl(presence_, F_OFD_SETLK, &shared) != 0) {  // NOLINT(cppcoreguidelines-pro-type-vararg)
    close(std::exchange(presence_, -1));
  }

  std::vector<fs::path> abandoned;
  const fs::directory_iterator listed(folder_, failed);
  // A writer that cannot commit puts its batches in files of their own, which are read next.
  const auto patience = std::chrono::steady_clock::now() + 500ms;
  for (const fs::path& file : std::set<fs::path>(begin(listed), end(listed))) {
    while (file.extension() == extension && fs::file_size(file, failed) > 0 && !failed &&
           !is_abandoned(file) && std::chrono::steady_clock::now() < patience) {
      std::this_thread::sleep_for(1ms);
    }
    if (file.extension() == extension && is_abandoned(file)) {
      abandoned.push_back(file);
    }
  }
  return abandoned;
}

bool Journal::is_alone() const {
  struct flock sole{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-vararg)
  return fcntl(presence_, F_OFD_GETLK, &sole) == 0 && sole.l_type == F_UNLCK;
}

// It gets its name once it is locked, so that nobody takes it for abandoned.
bool Journal::begin_segment() {
  std::ignore = make_private_folder(folder_);  // The next step tells.
  const fs::path file = folder_ / fmt::format("{}-{:012}{}", getpid(), serial_++, extension);
  const fs::path unnamed = file.string() + ".part";
  const int descriptor = open_file(unnamed, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND);
  std::error_code failed;
  // A killed process may have had this one's id, as in a container.
  if (descriptor >= 0 && flock(descriptor, LOCK_EX) == 0 && !fs::exists(file, failed)) {
    fs::rename(unnamed, file, failed);
    if (!failed) {
      segments_.push_back({file, descriptor});
      return true;
    }
  }
  close(descriptor);
  fs::remove(unnamed, failed);
  return false;
}

bool Journal::append(std::string_view line) {
  if ((segments_.empty() || segments_.back().bytes >= segment_bytes) && !begin_segment()) {
    return false;
  }
  Segment& last = segments_.back();
  const bool is_whole = write(last.descriptor, line.data(), line.size()) == std::ssize(line);
  // Nothing may follow a part of a line.
  last.bytes = is_whole ? last.bytes + line.size() : segment_bytes;
  last.unreleased += is_whole ? 1 : 0;
  if (std::error_code gone; last.unreleased == 0) {
    fs::remove(last.file, gone);
    close(last.descriptor);
    segments_.pop_back();
  }
  return is_whole;
}

void Journal::release_oldest() {
  Segment& first = segments_.front();
  if (--first.unreleased > 0) {
    return;
  }
  if (segments_.size() == 1 && ftruncate(first.descriptor, 0) == 0) {
    first.bytes = 0;
    return;
  }
  std::error_code gone;
  fs::remove(first.file, gone);
  close(first.descriptor);
  segments_.pop_front();
}

std::vector<std::string> Journal::lines_in(const fs::path& file) {
  std::vector<std::string> lines;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line) && !stream.eof();) {
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace nowline::store
