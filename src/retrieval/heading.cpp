#include "retrieval/heading.hpp"

#include <algorithm>
#include <unordered_map>

#include "language/language.hpp"
#include "language/lexer/character.hpp"
#include "language/words.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {
namespace {

struct Token {
  enum class Kind { word, han, number, pause };

  Kind kind = Kind::word;
  std::string_view text;
  Term term = 0;
  TitleWord type = TitleWord::other;

  bool is_spelled() const { return kind == Kind::word || kind == Kind::han; }
  bool is_masked() const { return kind == Kind::number || type == TitleWord::period; }
  bool is_topic() const {
    return is_spelled() && (type == TitleWord::other || type == TitleWord::any_document);
  }
  bool announces() const { return type == TitleWord::release || type == TitleWord::announcing; }
};

std::size_t end_of_run(std::string_view text, std::size_t position) {
  using Class = language::Character::Class;
  const language::Character first = language::character_at(text, position);
  position += first.size;
  for (auto next = language::character_at(text, position); first.is_alphanumeric();
       next = language::character_at(text, position += next.size)) {
    const bool is_point = first.type == Class::digit && next.folded == '.' &&
                          language::character_at(text, position + next.size).type == Class::digit;
    if (next.type != first.type && !is_point) {
      break;
    }
  }
  return position;
}

std::vector<Token> tokens_of(std::string_view text) {
  using Class = language::Character::Class;
  std::vector<Token> tokens;
  for (std::size_t position = 0; position < text.size();) {
    const language::Character first = language::character_at(text, position);
    std::string_view own = text.substr(position, end_of_run(text, position) - position);
    const std::string_view pair = text.substr(position, 2 * own.size());
    const bool is_dash = first.folded == '-' && position > 0 && text[position - 1] == ' ';
    if (first.type == Class::digit) {
      tokens.push_back({Token::Kind::number, own});
    } else if (first.is_ideograph() && pair != own && class_of(term_of(pair)) != TitleWord::other) {
      own = pair;
      tokens.push_back({Token::Kind::han, own, term_of(own), class_of(term_of(own))});
    } else if (first.type == Class::letter || first.is_ideograph()) {
      const Term term = term_of(language::words_of(own).front());
      tokens.push_back(
          {first.is_ideograph() ? Token::Kind::han : Token::Kind::word, own, term, class_of(term)});
    } else if (is_dash || std::u32string_view(U":|(),!?—–\"“「【】").find(first.folded) !=
                              std::u32string_view::npos) {
      tokens.push_back({Token::Kind::pause});
    }
    position += own.size();
  }
  return tokens;
}

using Tokens = std::span<const Token>;

// The part between pauses that holds a token.
Tokens segment_around(Tokens all, std::size_t index) {
  const auto is_pause = [](const Token& token) { return token.kind == Token::Kind::pause; };
  const Tokens before = all.first(index);
  return {std::find_if(before.rbegin(), before.rend(), is_pause).base(),
          std::ranges::find_if(all.subspan(index), is_pause)};
}

// "1.2" is one. So is the 7 of "v7" and of "Announcing Foo 7", but no year.
bool is_version(Tokens all, std::size_t index) {
  const Token& own = all[index];
  return own.kind == Token::Kind::number &&
         (own.text.find('.') != std::string_view::npos ||
          (own.text.size() < 3 && index > 0 && all[index - 1].type != TitleWord::period &&
           std::ranges::any_of(all,
                               [](const Token& one) { return one.type == TitleWord::release; }) &&
           std::ranges::count(all, Token::Kind::number, &Token::kind) == 1));
}

void read_version(Tokens all, std::size_t index, Heading& heading) {
  std::string_view version = all[index].text;
  while (version.ends_with(".0")) {
    version.remove_suffix(2);
  }
  heading.version = version;

  const Tokens segment = segment_around(all, index);
  std::vector<const Token*> name;
  for (const Token* token = segment.data(); token != &all[index]; ++token) {
    if (token->is_topic()) {
      name.push_back(token);
    }
  }
  const std::size_t size = !name.empty() && name.back()->kind == Token::Kind::han ? 2 : 1;
  for (const Token* token : std::span(name).last(std::min(size, name.size()))) {
    heading.product.push_back(token->term);
  }

  // After a pause comes a subtitle, which may speak of anything.
  const Tokens beside =
      all.subspan(0, std::min<std::size_t>(segment.end() - all.begin() + 2, all.size()));
  heading.is_preview = std::ranges::count(beside, TitleWord::preview, &Token::type) > 0;
  const bool has_more =
      std::any_of(&all[index], segment.data() + segment.size(), std::mem_fn(&Token::is_topic)) ||
      segment.data() != all.data() || (size == 1 && name.size() > 2);
  heading.announces =
      (has_more ? 0 : 1) + (std::ranges::any_of(segment, &Token::announces) ? 1 : 0);
}

Term shape_of(Tokens all) {
  // "Issue 13" says nothing of which series it is in.
  const auto names = [](const Token& token) {
    return token.is_spelled() && token.type == TitleWord::other;
  };
  const auto masked =
      static_cast<std::size_t>(std::ranges::find_if(all, &Token::is_masked) - all.begin());
  Tokens main = masked < all.size() ? segment_around(all, masked) : all;
  main = std::ranges::any_of(main, names) ? main : all.first(masked);
  Term shape = 0;
  for (const Token& token : main) {
    shape += names(token) ? token.term : 0;
  }
  return shape;
}

}  // namespace

TitleWord class_of(Term term) {
  static const auto classes = [] {
    using enum TitleWord;
    std::unordered_map<Term, TitleWord> all;
    for (const auto& [name, type] : {std::pair("release", release),
                                     {"announcing", announcing},
                                     {"preview", preview},
                                     {"periods", period},
                                     {"any_document", any_document}}) {
      for (const std::string& words : Language::all_lists().of(std::string("search_") + name)) {
        for (const std::string_view word : text::split(words, ' ')) {
          all.emplace(term_of(word), type);
        }
      }
    }
    return all;
  }();
  const auto found = classes.find(term);
  return found != classes.end() ? found->second
                                : (is_common(term) ? TitleWord::common : TitleWord::other);
}

std::vector<Term> title_words_of(std::string_view text) {
  std::vector<Term> words;
  for (const Token& token : tokens_of(text)) {
    if (token.is_spelled()) {
      words.push_back(token.term);
    }
  }
  return distinct(std::move(words));
}

std::string version_in(std::string_view text) {
  for (const Token& token : tokens_of(text)) {
    const std::string_view rest = text.substr(
        token.kind == Token::Kind::number ? token.text.end() - text.begin() : text.size());
    if (token.kind == Token::Kind::number &&
        (token.text.find('.') != text.npos || rest.starts_with(".x"))) {
      return std::string(token.text);
    }
  }
  return {};
}

bool is_lower_version(std::string_view one, std::string_view other) {
  return std::ranges::lexicographical_compare(text::split(one, '.'), text::split(other, '.'), {},
                                              text::integer, text::integer);
}

Heading Heading::of(Number number, const Passage& first_chunk) {
  constexpr std::size_t longest_line = 160;
  const std::string title = first_chunk.title();
  const std::string_view text = first_chunk.text;
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::string_view own = !title.empty() ? text::prefix(title, 2 * longest_line)
                                              : (line.size() <= longest_line ? line : "");
  const std::vector<Token> tokens = tokens_of(own);
  Heading heading{.first = number,
                  .words = title_words_of(own),
                  .shape = shape_of(tokens),
                  .is_title = !title.empty() || line.size() < text.size(),
                  .has_number = std::ranges::any_of(tokens, &Token::is_masked)};
  for (std::size_t index = 0; index < tokens.size() && heading.version.empty(); ++index) {
    if (is_version(tokens, index)) {
      read_version(tokens, index, heading);
    }
  }
  return heading;
}

std::string as_titles_put_it(std::string_view words, std::span<const Heading* const> headings) {
  const auto holders_of = [headings](std::string_view name) {
    const std::vector<Term> terms = title_words_of(name);
    return std::ranges::count_if(headings, [&terms](const Heading* one) {
      return std::ranges::includes(one->words, terms);
    });
  };
  const std::vector<Token> asked = tokens_of(words);
  std::string_view own;
  std::string_view theirs;
  // The longest name counts first: an "incident report" is not just any "report".
  std::pair<std::size_t, std::ptrdiff_t> best;
  for (const std::string& kind : Language::all_lists().of("search_kinds")) {
    const std::vector<std::string_view> names = text::split(kind, '|');
    for (const std::string_view name : names) {
      const auto found =
          std::ranges::search(asked, tokens_of(name), {}, &Token::term, &Token::term);
      if (found.empty() || holders_of(name) > 1) {
        continue;
      }
      for (const std::string_view other : names) {
        if (const std::pair fit(found.size(), holders_of(other)); fit.second > 1 && fit > best) {
          best = fit;
          own = {found.front().text.begin(), found.back().text.end()};
          theirs = other;
        }
      }
    }
  }
  std::string put(words);
  return own.empty() ? put : put.replace(own.begin() - words.begin(), own.size(), theirs);
}

}  // namespace nowline::retrieval
