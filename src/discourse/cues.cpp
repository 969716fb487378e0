#include "discourse/cues.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "language/identify.hpp"
#include "language/lexer/character.hpp"
#include "language/lexer/lexicon.hpp"
#include "text/text.hpp"
#include "time/zone_names.hpp"

namespace nowline::discourse {
namespace {

using language::Character;
using language::character_at;
using language::Lexicon;

Cue cue_named(std::string_view name) {
#define NOWLINE_NAME(cue) #cue,
  static constexpr auto names = std::to_array<std::string_view>({NOWLINE_CUES(NOWLINE_NAME)});
#undef NOWLINE_NAME
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw std::logic_error("unknown cue: " + std::string(name));
  }
  return Cue(found - names.begin());
}

std::u32string with_accents(std::string_view word) {
  std::u32string letters;
  for (std::size_t position = 0; position < word.size();
       position += character_at(word, position).size) {
    letters += character_at(word, position).exact();
  }
  return letters;
}

constexpr Cues inflecting{Cue::plans,   Cue::moves,  Cue::begins,  Cue::shows,
                          Cue::said,    Cue::text,   Cue::wording, Cue::wish,
                          Cue::against, Cue::except, Cue::vacant,  Cue::onward};

class Dictionary {
 public:
  explicit Dictionary(const Language& language) {
    // Every language knows the English names of places, but for such as "LA" and "EST".
    constexpr std::size_t shortest_shared = 5;
    for (const Language* source : {&language, &Language::usual()}) {
      for (const std::string_view line : text::data_lines(source->cues)) {
        const bool is_own = source == &language || language.reads_english();
        if (is_own || line.starts_with("place=")) {
          read(line.substr(0, line.find(": ")), line.substr(line.find(": ") + 2),
               is_own ? 0 : shortest_shared);
        }
      }
      if (source == &Language::usual()) {
        break;
      }
    }
    for (const auto& [zone, location] : zone_names::locations()) {
      if (std::ranges::count(zone, '/') == 1 && !zone.starts_with("Antarctica")) {
        std::string city = zone.substr(zone.find('/') + 1);
        std::ranges::replace(city, '_', ' ');
        add(city, {.cues = {Cue::place}, .zone = zone});
      }
    }
  }

  Spelling longest(std::string_view text, std::size_t position) const {
    const std::size_t start = position;
    const language::Word* longest = nullptr;
    std::size_t end = 0;
    Lexicon::State state = Lexicon::root;
    for (Character next = character_at(text, position); next.size != 0;) {
      const Character own = next;
      position += own.size;
      const bool is_gap = own.type == Character::Class::space || own.folded == '-';
      state = trie_.step(state, is_gap ? ' ' : own.folded);
      if (state == Lexicon::root) {
        break;
      }
      next = character_at(text, position);
      const bool may_end = !next.is_alphanumeric() || own.type == Character::Class::han ||
                           (own.folded == '\'' && position > start + own.size);
      if (const language::Word* word = may_end ? trie_.word_at(state) : nullptr) {
        longest = word;
        end = position;
      }
    }
    if (longest == nullptr) {
      return {};
    }
    const auto exact = accented_.empty()
                           ? accented_.end()
                           : accented_.find(with_accents(text.substr(start, end - start)));
    Spelling found = exact != accented_.end() ? exact->second : meanings_[longest->literal - 1];
    found.end = end;
    return found;
  }

  /// "Booked" and "planning" are of the classes of their stems.
  Cues of_inflected(std::string_view spelled) const {
    const auto may_end = [last = spelled.back() | 0x20](const auto& ending) {
      return (ending.first.back() | 0x20) == last;
    };
    if (std::ranges::none_of(endings_, may_end)) {
      return {};
    }
    const std::string word = text::lower(spelled);
    Cues regular;
    for (const auto& [ending, cues] : endings_) {
      if (!word.ends_with(ending) || word.size() < ending.size() + 2) {
        continue;
      }
      const std::string stem = word.substr(0, word.size() - ending.size());
      const bool is_doubled = stem.back() == stem[stem.size() - 2];
      for (const std::string& base :
           {stem, stem + 'e', stem.substr(0, stem.size() - (is_doubled ? 1 : 0))}) {
        if (Spelling known = longest(base, 0);
            known.end == base.size() && known.cues.has_any(inflecting)) {
          known.cues.remove(cues.has(Cue::participle) ? Cues{Cue::present, Cue::wish, Cue::text}
                                                      : Cues());
          known.cues.add(cues);
          return known.cues;
        }
      }
      regular.add(word.size() > ending.size() + 2 ? cues : Cues());
    }
    return regular;
  }

  Syntax syntax;

 private:
  void add(std::string_view phrase, const Spelling& meaning) {
    language::Word& word = trie_.entry(phrase);
    if (word.literal == 0) {
      meanings_.emplace_back();
      word.literal = static_cast<std::uint16_t>(meanings_.size());
    }
    Spelling& known = meanings_[word.literal - 1];
    known.cues.add(meaning.cues);
    known.zone = known.zone.empty() ? meaning.zone : known.zone;
  }

  void read(std::string_view names, std::string_view phrases, std::size_t shortest) {
    if (names == "syntax") {
      syntax = {phrases.find("head_final") != phrases.npos,
                phrases.find("tenseless") != phrases.npos,
                phrases.find("postpositional") != phrases.npos};
      return;
    }
    Spelling meaning;
    for (const std::string_view name : text::split(names, ' ')) {
      const std::size_t equals = std::min(name.find('='), name.size());
      meaning.cues.add(
          name == "ending" || name == "content" ? Cues() : Cues{cue_named(name.substr(0, equals))});
      meaning.zone = name.substr(std::min(equals + 1, name.size()));
    }
    for (const std::string_view phrase : text::split(phrases, '|')) {
      if (names.starts_with("ending ")) {
        endings_.emplace_back(phrase.substr(phrase.starts_with('=') ? 1 : 0), meaning.cues);
      } else if (phrase.starts_with('=')) {
        add(phrase.substr(1), {});
        accented_[with_accents(phrase.substr(1))].cues.add(meaning.cues);
      } else if (phrase.size() >= shortest) {
        add(phrase, meaning);
      }
    }
  }

  Lexicon trie_;
  /// In the order of their words' `literal`.
  std::vector<Spelling> meanings_;
  /// The words that an accent makes others: "sí" and "si".
  std::map<std::u32string, Spelling> accented_;
  std::vector<std::pair<std::string_view, Cues>> endings_;
};

const Dictionary& dictionary(const Language& language) {
  return for_language<Dictionary>(language, [&language] { return Dictionary(language); });
}

}  // namespace

Spelling spelling_at(std::string_view text, std::size_t position, const Language& language) {
  const Dictionary& words = dictionary(language);
  if (const Spelling known = words.longest(text, position); known.end != 0) {
    return known;
  }
  const Character first = character_at(text, position);
  std::size_t end = position + first.size;
  while (first.is_alphanumeric() && character_at(text, end).type == first.type) {
    end += character_at(text, end).size;
  }
  constexpr std::size_t longest_word = 20;
  const bool may_inflect = first.type == Character::Class::letter && end - position <= longest_word;
  return {end, may_inflect ? words.of_inflected(text.substr(position, end - position)) : Cues()};
}

Syntax syntax_of(const Language& language) {
  return dictionary(language).syntax;
}

Gist gist_of(std::string_view text) {
  return gist_of(text, language::identify(text));
}

Gist gist_of(std::string_view text, const Language& language) {
  Gist gist;
  for (std::size_t position = 0; position < text.size();) {
    const Character first = character_at(text, position);
    const Spelling word = spelling_at(text, position, language);
    gist.cues.add(word.cues);
    if (first.is_alphanumeric() || first.type == Character::Class::han || !word.cues.empty()) {
      gist.words.push_back(word.cues);
      gist.has_content = gist.has_content ||
                         word.cues.has_only({Cue::inflected, Cue::text, Cue::person, Cue::news});
    }
    position = word.end;
  }
  return gist;
}

}  // namespace nowline::discourse
