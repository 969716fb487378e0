#include "language/lexer/lexer.hpp"

#include <algorithm>
#include <utility>

#include "text/text.hpp"

namespace nowline::language {

const Word unknown_word;

namespace {

using enum Character::Class;

const Word& digits_word() {
  static const Word word = [] {
    Word digits;
    digits.add(Tag::digits);
    digits.add(Tag::key);
    digits.folders = ~0U;
    return digits;
  }();
  return word;
}

}  // namespace

Lexer::Lexer(std::string_view text, const Dictionary& dictionary, const Lexicon* terms)
    : text_(text), lexicon_(dictionary.lexicon), sieve_(dictionary.sieve), terms_(terms) {
  tokens_.reserve(32);
  tokens_.resize(margin);
}

std::span<const Token> Lexer::next_island() {
  tokens_.resize(margin);
  tokens_.back() = carried_.is_unknown() ? carried_ : Token();
  bool has_key = carried_.is(Tag::key);
  if (!carried_.is_unknown()) {
    tokens_.push_back(carried_);
  }

  while (true) {
    if (tokens_.size() == margin && position_ >= skim_from_ && terms_ == nullptr) {
      skim();
    }
    const Gap gap = skip_gap();
    const Character first = character_at(text_, position_);
    // It is made in its place, since to copy what has just been written stalls the processor.
    const std::size_t size = tokens_.size() - margin;
    Token& token = tokens_.emplace_back();
    if (first.type != end) {
      read_token(token, first);
      token.joined = !gap.space;
    }

    const bool divided =
        gap.newlines > 0 && size > 0 && line_break_divides((&token)[-1], token, gap.newlines);
    was_cut_ = !token.is_unknown() && !divided && size + margin >= longest_island;
    if (!token.is_unknown() && !divided && !was_cut_) {
      has_key = has_key || token.is(Tag::key);
      merge_repeat();
      continue;
    }

    if (has_key || first.type == end) {
      carried_ = divided ? std::exchange(token, {}) : token;
      tokens_.resize(tokens_.size() + margin - 1);
      return {&tokens_[margin], has_key ? size : 0};
    }

    passed_over_ = true;
    const bool begins_island = !token.is_unknown();
    has_key = token.is(Tag::key);
    tokens_[margin - 1] = begins_island ? Token() : token;
    tokens_[margin] = token;
    tokens_.resize(begins_island ? margin + 1 : margin);
  }
}

void Lexer::resume_at(const Token& token) {
  position_ = token.begin;
  compound_end_ = 0;
  carried_ = {};
  passed_over_ = true;
}

void Lexer::skim() {
  const Sieve::Stop stop = sieve_.next_stop(text_, position_);
  skim_from_ = stop.position + 1;
  if (stop.resume > position_) {
    position_ = stop.resume;
    passed_over_ = true;
  }
}

void Lexer::merge_repeat() {
  const Token& token = tokens_.back();
  Token& previous = tokens_[tokens_.size() - 2];
  if (token.is(Tag::repeats) && previous.word == token.word && !previous.inside_compound) {
    previous.end = token.end;
    ++previous.number;
    tokens_.pop_back();
  }
}

// A wrapped line goes on, but the lines of a list stand alone.
bool Lexer::line_break_divides(const Token& previous, const Token& next, int newlines) const {
  const Character after = character_at(text_, next.end);
  const bool is_list_number = next.digits > 0 && (after.folded == '.' || after.folded == ')') &&
                              character_at(text_, next.end + after.size).type != digit;
  if (newlines > 1 || !next.is_word() || is_list_number) {
    return true;
  }

  const bool goes_on = (previous.is(Tag::month) && next.digits > 0 && after.folded != ':') ||
                       (previous.digits > 0 && next.is(Tag::unit));
  return !goes_on && (previous.is(Tag::key) || previous.is(Tag::ordinal_suffix)) &&
         (next.is(Tag::key) || next.capital || next.is_han());
}

// Markdown's marks are read through, but not those of 2*3 or snake_case.
bool Lexer::is_emphasis(std::size_t position) const {
  const char mark = text_[position];
  if (mark != '*' && mark != '_') {
    return mark == '`';
  }
  if (position == 0 || position + 1 == text_.size()) {
    return true;
  }
  const auto binds = [mark](char neighbour) {
    return text::is_digit(neighbour) || (mark == '_' && text::is_letter(neighbour));
  };
  return !binds(text_[position - 1]) || !binds(text_[position + 1]);
}

Lexer::Gap Lexer::skip_gap() {
  Gap gap;
  while (true) {
    const Character character = character_at(text_, position_);
    if (character.is_blank()) {
      gap.space = true;
      gap.newlines += character.type == newline ? 1 : 0;
    } else if (character.type != invisible &&
               (character.type != other || !is_emphasis(position_))) {
      return gap;
    }
    position_ += character.size;
  }
}

void Lexer::read_token(Token& token, Character first) {
  token.number = 1;
  token.begin = static_cast<std::uint32_t>(position_);
  token.type = first.type;
  token.capital = first.capital;
  token.inside_compound = position_ < compound_end_;

  Phrase phrase = terms_ != nullptr ? longest_phrase(*terms_, position_) : Phrase();
  if (phrase.word == nullptr && first.type != digit) {
    phrase = longest_phrase(lexicon_, position_);
  }

  if (phrase.word != nullptr) {
    token.word = phrase.word;
    position_ = phrase.end;
    if (token.is(Tag::zone_area)) {
      skip_zone_name();
    }
  } else if (first.type == digit) {
    read_digits(token);
  } else {
    position_ += first.size;
    while (first.type == letter && character_at(text_, position_).type == letter) {
      position_ += character_at(text_, position_).size;
    }
  }
  token.end = static_cast<std::uint32_t>(position_);
}

void Lexer::read_digits(Token& token) {
  constexpr std::int64_t cap = 100'000'000'000'000'000;
  token.word = &digits_word();
  token.number = 0;
  for (Character next = character_at(text_, position_); next.type == digit;
       next = character_at(text_, position_)) {
    token.number = std::min(cap, token.number * 10 + (next.folded - '0'));
    token.digits = std::min(token.digits + 1, 100);
    position_ += next.size;
  }
}

// "Europe/" is in the lexicon. The city after it is whatever the zone database may know.
void Lexer::skip_zone_name() {
  const auto is_name = [this](std::size_t position) {
    return position < text_.size() && text::is_letter(text_[position]);
  };
  while (is_name(position_) ||
         (is_name(position_ + 1) &&
          std::string_view("_/-").find(text_[position_]) != std::string_view::npos)) {
    ++position_;
  }
}

Lexer::Phrase Lexer::longest_phrase(const Lexicon& lexicon, std::size_t position) {
  // Wider gaps are layout. The bound also keeps a long gap from being walked more than once.
  constexpr std::size_t widest_gap = 8;
  constexpr std::size_t longest_compound = 32;
  const bool may_begin_compound = position_ >= compound_end_;

  Phrase longest;
  Character character = character_at(text_, position);
  bool spaced = false;
  for (auto state = lexicon.step(Lexicon::root, character.folded); state != Lexicon::root;) {
    position += character.size;
    Character next = character_at(text_, position);

    for (; next.is_accent(); next = character_at(text_, position)) {
      position += next.size;
    }
    const bool inside_word = character.type == next.type && next.is_alphanumeric();
    const Word* word = inside_word && !lexicon.has_prefixes ? nullptr : lexicon.word_at(state);
    const Word* rest = inside_word && word != nullptr && word->has(Tag::prefix) &&
                               position < position_ + longest_compound
                           ? longest_phrase(lexicon, position).word
                           : nullptr;
    if (word != nullptr && (!inside_word || (rest != nullptr && rest->has(Tag::prefix)))) {
      const bool is_compound = word->has(Tag::compound);
      if (is_compound && may_begin_compound && !spaced) {
        compound_end_ = position;
      }
      if (!word->tags.has_only({Tag::compound}) && !(spaced && word->has(Tag::noise))) {
        longest = {word, position};
      }
    }

    if (next.type == space || next.type == invisible ||
        (next.type == other && (next.folded == '-' || next.folded == '*'))) {
      const std::size_t limit = position + widest_gap;
      const bool hyphen = next.folded == '-';
      do {
        position += next.size;
        next = character_at(text_, position);
      } while (!hyphen && position < limit && (next.type == space || next.folded == '*'));

      // Chinese has no spaces of its own, so a stray one inside a word is passed over.
      if (character.type == han && !hyphen) {
        spaced = true;
      } else if (state = lexicon.step(state, ' '); state == Lexicon::root) {
        break;
      }
    }
    character = next;
    state = lexicon.step(state, character.folded);
  }
  return longest;
}

}  // namespace nowline::language
