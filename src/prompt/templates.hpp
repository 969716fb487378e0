#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "nowline/language.hpp"

namespace nowline::prompt {

using Values = std::map<std::string, std::string, std::less<>>;

struct Template {
  struct Text {
    std::string system;
    std::string user;
    Values defaults;
    std::map<std::string, Values> presets;
  };

  std::string summary;
  /// By the language's tag.
  std::map<std::string, Text> texts;
};

struct Rendering {
  std::string preset;
  Values values;
  /// Leaves out the guard and the note, which the gateway adds.
  bool gateway = false;
};

/// The system prompt stays the same from one request to the next, and the note ends the user's
/// turn.
struct Rendered {
  std::string system;
  std::string user;
};

/// The built-in templates and the user's own, by name.
class Templates {
 public:
  /// The file's stem is its name. Throws Error, naming the line.
  void add_file(const std::filesystem::path& path);
  std::map<std::string, Template> all() const;
  /// Throws Error for an unknown name, preset or value, and for a placeholder with no value.
  Rendered render(const std::string& name, const Rendering& rendering, const TimeContext& context,
                  const Policy& policy) const;

 private:
  std::map<std::string, Template> added_;
};

}  // namespace nowline::prompt
