#include "discourse/frames.hpp"

#include <algorithm>

#include "discourse/blocks.hpp"
#include "text/text.hpp"

namespace nowline::discourse {
namespace {

using Run = Prose::Run;
using Word = Prose::Word;

void make_inert(std::vector<Framing>& frames, std::size_t first, std::size_t end) {
  std::fill(frames.begin() + static_cast<std::ptrdiff_t>(first),
            frames.begin() + static_cast<std::ptrdiff_t>(end), Framing{Frame::inert});
}

bool is_fence(const Prose& prose, const Run& line) {
  const std::string_view text = line.empty() ? "" : prose.text_of(prose.bytes_of(line));
  return (text.starts_with("```") && text.find('`', text.find_first_not_of('`')) == text.npos) ||
         text.starts_with("~~~");
}

// By its signs, which prose has few of.
bool is_code(const Prose& prose, const Run& line) {
  int signs = 0;
  for (std::size_t index = line.first; index < line.end; ++index) {
    const Word& word = prose.word(index);
    if (word.mark == 0 || word.bytes.end - word.bytes.begin != 1) {
      continue;
    }
    const Word& before = prose.word(index - 1);
    const Word& after = prose.word(index + 1);
    const bool is_call =
        word.mark == '(' && word.joined && before.kind != Word::Kind::han &&
        before.kind != Word::Kind::mark &&
        (after.is_mark(U")\"'") || prose.word(index - 2).is_mark(U"._") ||
         (prose.word(line.end - 2).mark == ')' && prose.word(line.end - 1).mark == ':'));
    const bool ends_statement =
        word.mark == ';' && index + 1 == line.end && before.is_mark(U")'\"]>");
    const bool opens_list = word.mark == '[' && after.is_mark(U"'\"");
    const bool is_comment =
        index == line.first &&
        (word.mark == '$' ? !after.joined : word.mark == '/' && after.is_mark(U"/*"));
    signs += (is_call || ends_statement || is_comment || opens_list ? 2 : 0) +
             (word.is_mark(U"={}\\") || (word.mark == '_' && word.joined && after.joined) ? 1 : 0);
  }
  const std::string_view text = line.empty() ? "" : prose.text_of(prose.bytes_of(line));
  const bool is_query = text.find("SELECT ") != text.npos || text.find("WHERE ") != text.npos;
  // A request may name a field or two: "list rows with status=open from last week".
  const bool is_request = line.has_any({Cue::personal, Cue::plans, Cue::wish}) &&
                          signs * 8 < std::ssize(prose.words_of(line));
  return is_query ? !line.has_any({Cue::personal, Cue::said})
                  : signs >= 2 && signs * 12 >= std::ssize(prose.words_of(line)) && !is_request;
}

void mark_code(const Prose& prose, std::vector<Framing>& frames) {
  const Run* fence = nullptr;
  bool in_code = false;
  for (const Run& line : prose.lines) {
    if (is_fence(prose, line)) {
      fence = fence == nullptr ? &line : nullptr;
    } else if (fence != nullptr) {
      // A mail may be pasted between fences too.
      for (std::size_t index = line.first; index < line.end; ++index) {
        frames[index] = frames[index].dateline && fence->end - fence->first <= 4
                            ? frames[index]
                            : Framing{Frame::inert};
      }
    } else if (!line.empty()) {
      // The indented lines under a line of code are code too.
      const std::size_t begin = prose.word(line.first).bytes.begin;
      const bool is_indented = prose.text().substr(0, begin).ends_with("  ") ||
                               prose.text().substr(0, begin).ends_with('\t');
      in_code = (in_code && is_indented) || is_code(prose, line);
      if (in_code && !frames[line.end - 1].dateline) {
        make_inert(frames, line.first, line.end);
      }
    }

    std::optional<std::size_t> open;
    for (std::size_t index = line.first; index < line.end; ++index) {
      const Word& word = prose.word(index);
      if (open && word.is_mark(U"`》") && index > *open + 1 && prose.word(index - 1).mark != '`') {
        make_inert(frames, *std::exchange(open, std::nullopt), index);
        while (prose.word(index + 1).mark == '`') {
          ++index;
        }
      } else if (!open && word.is_mark(U"`《")) {
        open = index;
      }
    }
  }
}

// "gpt-4o-2024-08-06", "logs/today", "today.csv".
bool is_in_identifier(const Prose& prose, const Prose::Time& time) {
  const std::string_view text = prose.text_of(time.phrase.bytes);
  const auto continues = [&](std::size_t mark, std::size_t beyond, bool by_digit) {
    const Word& other = prose.word(beyond);
    const bool is_tight =
        prose.word(std::max(mark, time.word)).joined && prose.word(std::max(mark, beyond)).joined;
    const bool is_name = other.kind == Word::Kind::letters || other.kind == Word::Kind::number;
    const bool is_extension =
        beyond > mark && !other.capital && other.bytes.end - other.bytes.begin <= 4;
    const char32_t sign = prose.word(mark).mark;
    return is_tight && is_name &&
           (sign == '_' || sign == '=' || sign == '@' || sign == '\\' ||
            (sign == '.' && is_extension) ||
            (by_digit && (sign == '-' || sign == '/' || sign == '.')) ||
            (sign == '/' && beyond < mark && prose.word(beyond - 1).is_mark(U"/.")));
  };
  const Word& before = prose.word(time.word - 1);
  return continues(time.word - 1, time.word - 2, text::is_digit(text.front())) ||
         continues(time.word + 1, time.word + 2, text::is_digit(text.back())) ||
         (prose.word(time.word).joined && before.is_mark(U"#$@"));
}

// "The Day After Tomorrow", "Saturday Night Live", "the song Yesterday".
bool is_in_name(const Prose& prose, const Prose::Time& time) {
  const Word& own = prose.word(time.word);
  const Word& before = prose.word(time.word - 1);
  const Word& after = prose.word(time.word + 1);
  const std::string_view text = prose.text_of(own.bytes);
  if (!own.capital || std::ranges::any_of(text, text::is_digit) ||
      std::ranges::none_of(text, [](char letter) { return letter >= 'a' && letter <= 'z'; })) {
    return false;
  }
  const auto words = text::split(text, ' ');
  if (prose.clause_of(time.word).has_any({Cue::plans, Cue::moves, Cue::wish})) {
    return false;
  }
  const bool is_title_case =
      words.size() >= 3 && time.phrase.shape().cycle < language::Unit::year &&
      std::ranges::all_of(words, [](std::string_view word) { return word.front() <= 'Z'; });
  // "Who sang Yesterday?"
  const bool is_object = words.size() == 1 && !time.phrase.shape().cycle && !before.capital &&
                         prose.clause_of(time.word).mood != Mood::order;
  const bool runs_on = after.is_name() && !before.is_any(placing);
  return runs_on || (before.is_spelled() && (is_title_case || is_object));
}

// Its question asks for a quantity that its own premises give.
bool is_word_problem(const Prose& prose) {
  if (!prose.cues.has(Cue::amount)) {
    return false;
  }
  int numbers = 0;
  for (const Prose::Clause& clause : prose.clauses) {
    const Prose::Sentence& sentence = prose.sentences[clause.sentence];
    const bool asks_of_calendar =
        clause.has_any({Cue::counts, Cue::age}) &&
        sentence.has_any({Cue::until, Cue::since, Cue::source, Cue::birth});
    if (clause.has_any({Cue::plans, Cue::birth}) && clause.has(Cue::personal)) {
      return false;
    }
    const bool asks_of_records =
        clause.has(Cue::personal) || (prose.is_personal && !prose.times_in(clause).empty());
    if (clause.has(Cue::amount) && !asks_of_calendar && !asks_of_records && numbers >= 2) {
      return true;
    }
    for (std::size_t index = clause.first; index < clause.end; ++index) {
      const bool goes_on = prose.word(index - 1).is_mark(U".,:-/") && prose.word(index).joined &&
                           prose.word(index - 2).kind == Word::Kind::number;
      numbers += prose.word(index).is_number && !goes_on ? 1 : 0;
    }
    for (const Prose::Time& time : prose.times_in(clause)) {
      const bool is_length = time.phrase.as<language::node::Duration>() != nullptr;
      const bool is_numeric = text::is_digit(prose.text()[time.phrase.bytes.begin]);
      numbers += (time.phrase.is_doubted || !time.phrase.is_certain ||
                          time.phrase.as<language::node::Refusal>() != nullptr
                      ? is_numeric
                      : is_length)
                     ? 1
                     : 0;
    }
  }
  return false;
}

// "A. Gout", and then "B. …".
bool has_choices(const Prose& prose) {
  char next = 'A';
  for (const Run& line : prose.lines) {
    const std::size_t first = line.first + (prose.word(line.first).mark == '(' ? 1 : 0);
    const bool is_next = first < line.end &&
                         prose.text_of(prose.word(first).bytes) == std::string_view(&next, 1) &&
                         prose.word(first + 1).is_mark(U".)、");
    next = static_cast<char>(next + (is_next ? 1 : 0));
  }
  return next > 'C' && !prose.is_personal;
}

// "If today is Monday, …".
bool supposes_a_day(const Prose& prose, const Prose::Clause& clause) {
  const auto times = prose.times_in(clause);
  return clause.has(Cue::condition) && times.size() >= 2 && times[1].word <= times[0].word + 3 &&
         prose.word(times[0].word + 1).is_any({Cue::copula, Cue::past});
}

// Where the message begins to speak of an invented world. With no frames, all of it is live.
std::optional<std::size_t> start_of_invention(const Prose& prose,
                                              const std::vector<Framing>& frames) {
  if (is_word_problem(prose) || has_choices(prose)) {
    return 0;
  }
  for (const Prose::Clause& clause : prose.clauses) {
    const bool is_own_plan = clause.has(Cue::personal) && clause.has_any({Cue::begins, Cue::plans});
    const bool invents =
        (clause.has(Cue::supposes) && !is_own_plan) || supposes_a_day(prose, clause);
    if (invents && (frames.empty() || frames[clause.first].frame == Frame::live)) {
      return clause.first;
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_invented(const Prose& prose) {
  return start_of_invention(prose, {}).has_value();
}

std::vector<Framing> frames_of(const Prose& prose, const TimeContext& said, const Policy& policy,
                               Speaker speaker) {
  std::vector<Framing> frames(prose.words.size());
  Blocks blocks{prose, said, policy, frames};
  // What the assistant puts after "the following:" is its own words, unless it is a draft.
  if (speaker != Speaker::assistant || prose.lines.size() > 1) {
    mark_documents(blocks);
  }
  mark_quotations(blocks);

  const std::size_t invented = start_of_invention(prose, frames).value_or(frames.size());
  for (const Prose::Time& time : prose.times) {
    const Prose::Sentence& sentence = prose.sentence_of(time.word);
    const bool is_live = frames[time.word].frame == Frame::live;
    const bool is_wording = sentence.has(Cue::wording) && !sentence.has(Cue::plans) &&
                            !frames[time.word].dateline && !time.opening.has(Cue::locating);
    // "Write a poem about tomorrow".
    const Prose::Run lead = prose.around(time.word, 8, 0);
    const bool is_theme = is_live && lead.has(Cue::said) && lead.has(Cue::indefinite) &&
                          !lead.has(Cue::text) && prose.word(time.word - 1).is(Cue::about) &&
                          !prose.word(time.word + 1).is(Cue::attributive);
    if (is_theme || (is_live && time.word >= invented && !sentence.has(Cue::alerts)) ||
        is_wording || is_in_identifier(prose, time) || is_in_name(prose, time)) {
      frames[time.word] = {Frame::inert};
    }
  }
  mark_code(prose, frames);
  return frames;
}

}  // namespace nowline::discourse
