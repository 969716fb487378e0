#include <algorithm>
#include <stdexcept>
#include <string>

#include "data/language_signs_lexicon.hpp"
#include "language/expression.hpp"
#include "language/language.hpp"
#include "language/lexer/lexicon.hpp"
#include "text/text.hpp"

// A line of a lexicon is "TAG TAG=VALUE…: phrase | phrase | …".
namespace nowline::language {
namespace {

using Names = std::initializer_list<std::string_view>;

int position_in(Names names, std::string_view name) {
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw std::logic_error("unknown name in a lexicon: " + std::string(name));
  }
  return static_cast<int>(found - names.begin());
}

Tag tag_named(std::string_view name) {
#define NOWLINE_NAME(tag) #tag,
  return Tag(position_in({NOWLINE_TAGS(NOWLINE_NAME)}, name));
#undef NOWLINE_NAME
}

int value_named(Tag tag, std::string_view name) {
  if (const auto number = text::integer(name)) {
    return static_cast<int>(*number);
  }
  switch (tag) {
    case Tag::festival:
      return static_cast<int>(calendar::festival_named(name).value());
    case Tag::portion:
      return position_in({"start", "middle", "end", "early", "mid", "late", "first_half",
                          "second_half", "so_far", "earlier", "later", "rest"},
                         name);
    case Tag::day_part:
      return position_in({"none", "small_hours", "dawn", "morning", "midday", "afternoon", "dusk",
                          "evening", "night"},
                         name);
    case Tag::meridiem:
      return position_in({"none", "am", "pm"}, name);
    case Tag::vague:
      return position_in({"recent", "latest", "current", "upcoming", "soon"}, name);
    case Tag::bound:
    case Tag::bound_after:
      return position_in({"since", "after", "before", "until", "by"}, name);
    default:
      return static_cast<int>(calendar::unit_named(name).value());
  }
}

Word read_meanings(std::string_view spelling) {
  Word word;
  for (const std::string_view meaning : text::split(spelling, ' ')) {
    const std::size_t equals = meaning.find('=');
    const Tag tag = tag_named(meaning.substr(0, equals));
    word.add(tag);
    if (tag == Tag::zone) {
      word.zones = meaning.substr(equals + 1);
    } else if (equals != std::string_view::npos) {
      word.values.push_back({tag, value_named(tag, meaning.substr(equals + 1))});
    }
  }

  for (const Tag tag :
       {Tag::unit,       Tag::month,     Tag::weekday,      Tag::day_offset, Tag::year_offset,
        Tag::decade,     Tag::festival,  Tag::moon_sighted, Tag::season,     Tag::lunar_month,
        Tag::now,        Tag::vague,     Tag::edge_of,      Tag::to_date,    Tag::recurring,
        Tag::comparison, Tag::period,    Tag::meridiem,     Tag::day_part,   Tag::named_hour,
        Tag::oclock,     Tag::hour_mark, Tag::date_suffix}) {
    if (word.has(tag)) {
      word.add(Tag::key);
    }
  }
  return word;
}

// The "a" of 9a and the "d" of 7d are found by their numbers.
bool stops_sieve(const Word& word) {
  const bool needs_number =
      word.has(Tag::abbreviation) && word.tags.has_any({Tag::meridiem, Tag::unit});
  return (word.has(Tag::key) && !needs_number) || word.has(Tag::zone_area);
}

std::pair<Lexicon, Sieve> read_lexicons() {
  Lexicon lexicon;
  std::vector<std::string_view> phrases;
  std::vector<std::string_view> key_phrases;
  std::vector<std::string_view> files = {data::language_signs_lexicon};
  std::ranges::transform(Language::all(), std::back_inserter(files), &Language::lexicon);
  for (const std::string_view file : files) {
    for (const std::string_view line : text::data_lines(file)) {
      const std::size_t colon = line.find(": ");
      const Word meanings = read_meanings(line.substr(0, colon));
      for (const std::string_view phrase : text::split(line.substr(colon + 1), '|')) {
        Word& word = lexicon.entry(phrase);
        phrases.push_back(phrase);
        if (stops_sieve(meanings)) {
          key_phrases.push_back(phrase);
        }

        word.tags.add(meanings.tags);
        word.values.insert(word.values.end(), meanings.values.begin(), meanings.values.end());
        word.zones = meanings.zones.empty() ? word.zones : meanings.zones;
      }
    }
  }
  return {std::move(lexicon), Sieve(phrases, key_phrases)};
}

const std::pair<Lexicon, Sieve>& built_in_words() {
  static const auto words = read_lexicons();
  return words;
}

}  // namespace

const Lexicon& Lexicon::built_in() {
  return built_in_words().first;
}

const Sieve& Lexicon::built_in_sieve() {
  return built_in_words().second;
}

}  // namespace nowline::language
