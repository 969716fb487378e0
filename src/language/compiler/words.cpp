#include "language/compiler/words.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "language/lexer/tag.hpp"
#include "text/text.hpp"

namespace nowline::compiler {
namespace {

constexpr std::size_t room_for_tags = 256;

}  // namespace

Words::Words(const std::vector<Folder>& folders) : folders_(folders) {
#define NOWLINE_NAME(tag) #tag,
  tags_ = {NOWLINE_TAGS(NOWLINE_NAME)};
#undef NOWLINE_NAME
  for (const Folder& folder : folders) {
    entries_[&folder];
    for (const Line& line : lines_in(folder, ".words")) {
      read(folder, line);
    }
  }
}

std::optional<int> Words::tag_named(const std::string& name) const {
  const auto found = std::ranges::find(tags_, name);
  return found == tags_.end() ? std::nullopt
                              : std::optional(static_cast<int>(found - tags_.begin()));
}

// "tag NAME [key]: what it means", or "TAG TAG=VALUE…: phrase | phrase | …".
void Words::read(const Folder& folder, const Line& line) {
  const std::size_t colon = line.text.find(": ");
  if (colon == std::string::npos) {
    line.fail("a line of words is \"TAG TAG=VALUE: phrase | phrase\"");
  }
  const std::vector<std::string_view> names =
      text::split(std::string_view(line.text).substr(0, colon), ' ');
  if (names.size() > 1 && names.front() == "tag") {
    if (!tag_named(std::string(names[1]))) {
      tags_.emplace_back(names[1]);
    }
    if (names.back() == "key") {
      key_tags_.push_back(tag_named(std::string(names[1])).value());
    }
    if (tags_.size() >= room_for_tags) {
      line.fail("there are more than 255 tags");
    }
    return;
  }

  Entry& entry = entries_[&folder].emplace_back();
  for (const std::string_view meaning : names) {
    const std::string name(meaning.substr(0, meaning.find('=')));
    const std::string_view value = meaning.substr(std::min(name.size() + 1, meaning.size()));
    const auto tag = tag_named(name);
    if (!tag || (!value.empty() && name != "zone" && !constant_named(value))) {
      line.fail(
          tag ? fmt::format("there is no value {}", value)
              : fmt::format("there is no tag {0}. Declare it with \"tag {0}: what it means\".",
                            name));
    }
    entry.zones = name == "zone" ? value : entry.zones;
    entry.meanings.emplace_back(*tag, name == "zone" ? std::nullopt : constant_named(value));
    if (std::ranges::count(key_tags_, *tag) > 0) {
      entry.meanings.emplace_back(static_cast<int>(language::Tag::key), std::nullopt);
    }
  }
  for (const std::string_view phrase :
       text::split(std::string_view(line.text).substr(colon + 1), '|')) {
    entry.phrases.emplace_back(phrase);
  }
  if (entry.phrases.empty()) {
    line.fail("it has no words");
  }
}

int Words::literal(const Folder& folder, const std::string& phrase) {
  const int number = literals_.emplace(phrase, literals_.size() + 1).first->second;
  if (std::ranges::count(entries_[&folder], number, &Entry::literal) == 0) {
    entries_[&folder].push_back({{phrase}, {{tag_of_literal(number), std::nullopt}}, "", number});
  }
  return number;
}

int Words::tag_of_literal(int literal) const {
  return static_cast<int>(tags_.size() + literal % (room_for_tags - tags_.size()));
}

std::string Words::table_of(const Folder& folder) const {
  std::string phrases;
  std::string meanings;
  std::string lines;
  std::size_t phrase = 0;
  std::size_t meaning = 0;
  for (const Entry& entry : entries_.at(&folder)) {
    for (const std::string& one : entry.phrases) {
      phrases += fmt::format("{{{}, {}}},", literal_of(one), one.size());
    }
    for (const auto& [tag, value] : entry.meanings) {
      meanings += fmt::format("{{Tag({}), {}}},", tag, value ? std::to_string(*value) : "no_value");
    }
    lines += fmt::format("{{{{{0}_phrases + {1}, {2}}}, {{{0}_meanings + {3}, {4}}}, {5}, {6}}},\n",
                         folder.name, phrase, entry.phrases.size(), meaning, entry.meanings.size(),
                         literal_of(entry.zones), entry.literal);
    phrase += entry.phrases.size();
    meaning += entry.meanings.size();
  }
  // Each array ends with an empty element, since C++ has no empty array.
  return fmt::format(
      "constexpr std::string_view {0}_phrases[] = {{{1}{{}}}};\nconstexpr Word::Value "
      "{0}_meanings[] = {{{2}{{}}}};\n"
      "constexpr WordLine {0}_lines[] = {{{3}{{}}}};\n",
      folder.name, phrases, meanings, lines);
}

std::string Words::language_of(const Folder& folder) const {
  std::string words;
  for (const Folder& one : folders_) {
    // The words that a folder shares are for all the rules below it too.
    const std::uint32_t readers =
        one.parent == nullptr ? ~0U
                              : one.with_ancestors() | (&one == folder.parent ? folder.bit : 0);
    words += (folder.in_force & one.bit) != 0 ? fmt::format("{{{}_lines, {}U}},", one.name, readers)
                                              : "";
  }
  std::string settings;
  for (const auto& [key, values] : folder.settings) {
    settings += key == "extends" || key == "with"
                    ? ""
                    : fmt::format("  own.{} = {};\n", key, literal_of(folder.setting(key)));
  }
  for (const auto& [field, file] : {std::pair{"cues", ".cues"},
                                    {"sentences", "wording.toml"},
                                    {"listed_words", "lists.toml"},
                                    {"identifiers", ".names"}}) {
    const std::string content = text_in(folder, file);
    if (content.empty() && std::string_view(field) != "identifiers") {
      Line{folder.path / "language.toml", 1}.fail(fmt::format("the folder has no {} file", file));
    }
    settings += fmt::format("  own.{} = {{{}, {}}};\n", field, literal_of(content), content.size());
  }
  return fmt::format(
      "constexpr WordFolder {0}_words[] = {{{1}}};\nconstexpr Language {0} = [] {{\n  Language "
      "own;\n"
      "#line 1 \"{2}\"\n{3}  own.tag = \"{0}\";\n  own.folders = {4}U;\n  own.words = {0}_words;\n "
      " return own;\n}}();\n",
      folder.name, words, (folder.path / "language.toml").string(), settings, folder.in_force);
}

std::string Words::tables() const {
  std::string all =
      "#include \"language/language.hpp\"\n#include \"language/lexer/dictionary.hpp\"\n\nnamespace "
      "nowline {\nnamespace {\nusing namespace language;\n";
  std::string languages;
  for (const Folder& folder : folders_) {
    all += table_of(folder);
  }
  for (const Folder& folder : folders_) {
    all += folder.settings.empty() ? "" : language_of(folder);
    languages += folder.settings.empty() ? "" : fmt::format("&{}, ", folder.name);
  }
  return all + fmt::format(
                   "constexpr const Language* languages[] = {{{}}};\n}}\n\nstd::span<const "
                   "Language* const> Language::all() {{\n  return languages;\n}}\n}}\n",
                   languages);
}

}  // namespace nowline::compiler
