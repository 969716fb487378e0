#include "discourse/zone_labels.hpp"

#include <algorithm>

#include "discourse/cues.hpp"
#include "language/identify.hpp"
#include "text/sentences.hpp"
#include "text/text.hpp"

namespace nowline::discourse {
namespace {

constexpr std::string_view punctuation = " \t\"'`*_-:=<>(),.";
constexpr std::size_t reach_of_labels = std::size_t{128} << 10U;

std::string_view without_opening(std::string_view text, const std::vector<std::string>& words) {
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    // The minus of an offset is no punctuation.
    while (!text.empty() && punctuation.find(text.front()) != std::string_view::npos &&
           !(text.size() > 1 && text.front() == '-' && text::is_digit(text[1]))) {
      text.remove_prefix(1);
    }
    for (const std::string& word : words) {
      const bool is_whole = text.size() > word.size() &&
                            !(text::is_letter(word.back()) && text::is_letter(text[word.size()]));
      text.remove_prefix(text.starts_with(word) && is_whole ? word.size() : 0);
    }
  }
  return text;
}

std::string_view without_ending(std::string_view text, const std::vector<std::string>& words) {
  for (std::size_t size = 0; size != text.size();) {
    size = text.size();
    text = text.substr(0, text.find_last_not_of(punctuation) + 1);
    for (const std::string& word : words) {
      text.remove_suffix(text.ends_with(word) ? word.size() : 0);
    }
  }
  return text;
}

// The longest name that a text begins with. One of Windows has up to five words.
std::optional<Zone> zone_at(std::string_view text) {
  const auto is_part = [](char byte) {
    return text::is_letter(byte) || text::is_digit(byte) ||
           std::string_view("/_+-:").find(byte) != std::string_view::npos;
  };
  std::optional<Zone> zone;
  for (std::size_t end = 0; end < text.size() && end < 48; ++end) {
    if (is_part(text[end]) && (end + 1 == text.size() || !is_part(text[end + 1]))) {
      const std::string_view name = text.substr(0, end + 1);
      // Names such as "Japan" and "Turkey" are listed too, and are more often just words.
      const auto found = name.find_first_of("/+- ") == name.npos ? std::nullopt : Zone::find(name);
      zone = found ? found : zone;
    }
  }
  // UTC is what a machine says whose zone was never set.
  return zone && zone->name().ends_with("UTC") ? std::nullopt : zone;
}

// Whether the end of a text is within a tag such as <env> or <user_info>.
bool is_in_environment(std::string_view before) {
  constexpr std::size_t longest_block = 2048;
  before = text::suffix(before, longest_block);
  const std::size_t env = before.rfind("<env");
  const std::size_t user = before.rfind("<user_info");
  return (env != before.npos && before.find("</env", env) == before.npos) ||
         (user != before.npos && before.find("</user_info", user) == before.npos);
}

// "If the user's time zone is…".
bool is_supposed(std::string_view before) {
  return gist_of(text::clause_around(before, before.size(), before.size()))
      .cues.has_any({Cue::supposes, Cue::condition, Cue::example});
}

struct Labels {
  std::optional<Zone> of_environment;
  std::vector<Zone> of_user;

  void read(std::string_view whole, bool is_system) {
    const std::string lower = text::lower(text::prefix(whole, reach_of_labels));
    const Language* own = &language::identify(lower);
    for (const Language* language : {&Language::usual(), own}) {
      const Wording& wording = language->wording();
      for (const std::string& label : wording.list("zone_labels")) {
        for (auto at = lower.find(label); at != lower.npos; at = lower.find(label, at + 1)) {
          const std::string_view all = lower;
          add(wording, all.substr(0, at), all.substr(at + label.size(), 96), is_system);
        }
      }
      if (language == own) {
        break;
      }
    }
  }

  void add(const Wording& wording, std::string_view before, std::string_view after,
           bool is_system) {
    const std::vector<std::string>& links = wording.list("zone_links");
    const std::string_view owner = without_ending(text::suffix(before, 64), links);
    const bool is_users = std::ranges::any_of(wording.list("zone_owners"), [&](const auto& word) {
      // "Zona horaria del usuario" has its owner among the links that follow.
      return owner.ends_with(word) ||
             after.substr(0, after.size() - without_opening(after, links).size()).find(word) !=
                 after.npos;
    });
    const bool is_field = is_users || before.ends_with('<') || owner.ends_with('\n');
    if (is_field && is_in_environment(before)) {
      of_environment = zone_at(without_opening(after, links));
    } else if (is_users && is_system && !is_supposed(before)) {
      if (auto zone = zone_at(without_opening(after, links))) {
        of_user.push_back(*std::move(zone));
      }
    }
  }
};

}  // namespace

bool is_environment(std::string_view text) {
  return text::trim(text).starts_with("<env") && text::trim(text).ends_with('>');
}

std::optional<Zone> labelled_zone(std::span<const std::string_view> system,
                                  std::span<const std::string_view> environments) {
  Labels labels;
  for (const std::string_view text : system) {
    labels.read(text, true);
  }
  for (const std::string_view text : environments) {
    labels.read(text, false);
  }
  if (labels.of_user.empty()) {
    return labels.of_environment;
  }
  const auto differs = [&labels](const Zone& one) {
    return one.name() != labels.of_user[0].name();
  };
  return std::ranges::any_of(labels.of_user, differs) ? std::nullopt
                                                      : std::optional(labels.of_user[0]);
}

}  // namespace nowline::discourse
