#include "time/zone_data.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <utility>

#include <cctz/time_zone.h>
#include <cctz/zone_info_source.h>

#include "data/zone_files.hpp"
#include "data/zones_tzdata_zi.hpp"
#include "data/zones_zone_tab.hpp"
#include "text/file.hpp"
#include "time/zone_load.hpp"

namespace nowline::zone_data {
namespace {

// Keeps our names apart from those of a program that uses cctz too.
constexpr std::string_view own_prefix = "nowline:";

std::filesystem::path system_folder() {
  const char* folder = std::getenv("TZDIR");
  return std::filesystem::absolute(folder != nullptr && *folder != '\0' ? folder
                                                                        : "/usr/share/zoneinfo");
}

// "# version 2026f", and perhaps a suffix such as "-dirty". Empty for anything else.
std::string_view version_in(std::string_view text) {
  constexpr std::string_view label = "# version ";
  text = text.starts_with(label) ? text.substr(label.size()) : "";
  const std::size_t year = text.find_first_not_of("0123456789");
  return text.substr(0, year == 4 ? text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", year) : 0);
}

// After 2026z comes 2026za, so the order is that of a dictionary.
bool has_newer_system() {
  std::string line;
  std::ifstream file(system_folder() / "tzdata.zi");
  return std::getline(file, line) && version_in(line) > version_in(data::zones_tzdata_zi);
}

class Bytes final : public cctz::ZoneInfoSource {
 public:
  explicit Bytes(std::string_view bytes) : rest_(bytes) {}

  std::size_t Read(void* target, std::size_t size) override {
    size = rest_.copy(static_cast<char*>(target), size);
    rest_.remove_prefix(size);
    return size;
  }

  int Skip(std::size_t size) override {
    rest_.remove_prefix(std::min(size, rest_.size()));
    return 0;
  }

 private:
  std::string_view rest_;
};

using Source = std::unique_ptr<cctz::ZoneInfoSource>;

Source open_zone(const std::string& name, const std::function<Source(const std::string&)>& usual);

// cctz takes bytes only through this hook. Whatever was there before still gets other names.
cctz_extension::ZoneInfoSourceFactory earlier_hook() {
  static const auto earlier = std::exchange(cctz_extension::zone_info_source_factory, open_zone);
  return earlier;
}

Source open_zone(const std::string& name, const std::function<Source(const std::string&)>& usual) {
  if (!name.starts_with(own_prefix)) {
    return earlier_hook()(name, usual);
  }
  const auto* file =
      std::ranges::find(data::zone_files, name.substr(own_prefix.size()), &data::ZoneFile::name);
  return file == std::end(data::zone_files)
             ? nullptr
             : std::make_unique<Bytes>(data::zone_bytes.substr(file->begin, file->size));
}

}  // namespace

bool is_systems() {
  static const bool is_newer = has_newer_system();
  return is_newer;
}

std::string_view version() {
  return version_in(source());
}

std::string_view source() {
  static const std::string of_system = is_systems() ? read_file(system_folder() / "tzdata.zi") : "";
  return is_systems() ? of_system : data::zones_tzdata_zi;
}

std::string_view places() {
  static const std::string of_system = is_systems() && exists(system_folder() / "zone.tab")
                                           ? read_file(system_folder() / "zone.tab")
                                           : "";
  return of_system.empty() ? data::zones_zone_tab : of_system;
}

bool load(const std::string& name, cctz::time_zone& zone) {
  earlier_hook();
  return cctz::load_time_zone(
      is_systems() ? (system_folder() / name).string() : std::string(own_prefix) + name, &zone);
}

}  // namespace nowline::zone_data
