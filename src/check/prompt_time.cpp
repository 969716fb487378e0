#include "check/prompt_time.hpp"

#include <algorithm>

#include "check/claims.hpp"
#include "discourse/form.hpp"
#include "discourse/names.hpp"
#include "discourse/prose.hpp"
#include "language/language.hpp"
#include "text/text.hpp"
#include "text/word_table.hpp"

namespace nowline::check {
namespace {

using discourse::Cue;
using discourse::Prose;
using Word = Prose::Word;

const text::WordTable& clock_words() {
  return Language::all_lists();
}

bool is_one_time(const language::Phrase& phrase) {
  const language::TimeOfDay* time = discourse::time_of(phrase);
  return time != nullptr && time->clock && !time->clock_end && !time->bound;
}

// "currentLocalTime" and "local_time" are words too.
std::string as_words(std::string_view text) {
  std::string words;
  for (const char byte : text) {
    words += byte >= 'A' && byte <= 'Z' && !words.empty() && words.back() >= 'a' ? " " : "";
    words += byte == '_' ? ' ' : byte;
  }
  return text::folded(words);
}

/// A time of day, and the words around it that may say that it is the time now.
class Setting {
 public:
  Setting(std::string_view text, std::size_t byte, const Policy& policy)
      : before_(text::suffix(text.substr(0, byte), reach)),
        offset_(byte - before_.size()),
        prose_(text.substr(offset_,
                           before_.size() + text::prefix(text.substr(byte), reach / 2).size()),
               policy),
        own_(static_cast<std::size_t>(
            std::ranges::upper_bound(prose_.words, before_.size(), {},
                                     [](const Word& one) { return one.bytes.end; }) -
            prose_.words.begin())) {}

  Span bytes() const {
    const Span own = prose_.word(own_).bytes;
    return {offset_ + own.begin, offset_ + own.end};
  }

  // "It's now 10:16", "The time is 09:15", "Local time (UTC): 09:15", 现在是10点16分.
  bool reads_clock() const {
    const auto times = prose_.times_in({own_, own_ + 1});
    if (times.empty() || !is_one_time(times.front().phrase)) {
      return false;
    }
    const std::size_t first = lead_begins();
    const std::string lead = words_between(first, own_);
    const bool is_now = clock_words().in(lead, "clock_present");
    if (is_only_mentioned(first)) {
      return false;
    }
    // "We now open at 10:30" is a plan, but not so "now, at 10:30".
    if (times.front().opening.has_any({Cue::locating, Cue::toward, Cue::source}) ||
        prose_.word(own_ - 1).is_any({Cue::locating, Cue::toward, Cue::source})) {
      return is_listed(own_ - (prose_.word(own_ - 1).mark == ',' ? 2 : 1), "clock_present") &&
             prose_.word(own_ - 1).mark == ',';
    }
    if (follows_it_is() ||
        (is_called_present() &&
         std::ranges::none_of(prose_.words_of({first + 1, std::max(first + 1, own_)}),
                              [](const Word& word) {
                                return word.is_content() || word.is_any({Cue::begins, Cue::onward});
                              }))) {
      return true;
    }

    // In "compare the time with the 16:15 pickup" it describes something.
    if (prose_.word(own_ - 1).is(Cue::determiner)) {
      return false;
    }
    const auto noun = last_noun(first);
    if (!noun) {
      return is_now && says_only_now(lead);
    }
    return is_of_clock(first, *noun) &&
           (is_now || clock_words().in(lead, "clock_owners") || !is_of_event(first));
  }

 private:
  static constexpr std::size_t reach = 160;

  std::string words_between(std::size_t first, std::size_t end) const {
    return first >= end ? ""
                        : as_words(prose_.text_of(
                              {prose_.word(first).bytes.begin, prose_.word(end - 1).bytes.end}));
  }

  bool is_listed(std::size_t index, std::string_view kind) const {
    return index < prose_.words.size() && clock_words().in(words_between(index, index + 1), kind);
  }

  static bool ends_with_listed(const std::string& words, std::string_view kind) {
    return !clock_words().before(words, words.size(), kind).empty();
  }

  // Back to the last break or the last time of day. A day may stand between: "It is Monday, 10:16".
  std::size_t lead_begins() const {
    std::size_t first = own_;
    for (; first > 0; --first) {
      const Word& word = prose_.word(first - 1);
      const auto times = prose_.times_in({first - 1, first});
      const bool ends = word.is_mark(U".!?。") && (word.mark != '.' || !prose_.word(first).joined);
      const bool parts = word.is_mark(U",;、{") && prose_.word(first - 2).kind != Word::Kind::time;
      if (word.kind == Word::Kind::newline || ends || parts ||
          (!times.empty() && discourse::time_of(times.front().phrase) != nullptr)) {
        break;
      }
    }
    return first;
  }

  // A rule, an example or something not to say.
  bool is_only_mentioned(std::size_t first) const {
    const Prose::Sentence& sentence =
        prose_.sentences[prose_.clauses[prose_.word(own_).clause].sentence];
    const Prose::Run earlier = prose_.run(std::min(sentence.first, first), own_);
    const bool is_in_quotes =
        std::ranges::any_of(prose_.words_of({first, own_ - (own_ > first ? 1 : 0)}),
                            [](const Word& word) { return word.is_mark(U"“\"「"); });
    const bool is_rule = clock_words().in(words_between(first, own_), "clock_conditions") ||
                         is_listed(earlier.first, "clock_conditions");
    // "E.g." seems to end a sentence.
    const bool is_example =
        prose_.run(earlier.first - std::min<std::size_t>(earlier.first, 2), own_).has(Cue::example);
    return is_rule || is_example || prose_.run(first, own_).has(Cue::repeats) ||
           (is_in_quotes && earlier.has(Cue::denies));
  }

  bool follows_it_is() const {
    std::size_t end = own_;
    while (end > 0 &&
           (is_listed(end - 1, "clock_fillers") || prose_.word(end - 1).kind == Word::Kind::time ||
            (prose_.word(end - 1).mark == ',' && prose_.word(end - 2).kind == Word::Kind::time))) {
      --end;
    }
    const Word& verb = prose_.word(end - 1);
    const bool is_it = verb.is(Cue::subject) ? verb.is(Cue::present) && !verb.is(Cue::personal)
                                             : verb.is(Cue::copula) && !verb.is(Cue::past) &&
                                                   prose_.word(end - 2).is(Cue::pronoun);
    return is_it && !prose_.word(own_ + 1).is_any({Cue::when, Cue::pronoun, Cue::repeats});
  }

  // "10:16 (now)", "use 10:16 as the present time".
  bool is_called_present() const {
    std::size_t end = own_ + 1;
    while (end < own_ + 5 && end < prose_.words.size() && !is_listed(end, "clock_present") &&
           (prose_.word(end).is_any({Cue::about, Cue::determiner, Cue::copula}) ||
            prose_.word(end).is_mark(U"(（"))) {
      ++end;
    }
    return is_listed(end, "clock_present") &&
           (!prose_.word(end + 1).is_spelled() || is_listed(end + 1, "clock_nouns"));
  }

  // "Currently", "Now:", 目前已经是.
  static bool says_only_now(const std::string& lead) {
    std::size_t end = lead.size();
    while (!ends_with_listed(lead.substr(0, end), "clock_present") && end > 0) {
      --end;
    }
    const Prose rest(std::string_view(lead).substr(end), Policy());
    return std::ranges::all_of(rest.words, [](const Word& word) {
      return !word.is_spelled() || word.is_any({Cue::copula, Cue::perfect, Cue::past, Cue::place,
                                                Cue::locating, Cue::clock});
    });
  }

  /// Where in the lead's words the last "time" or "clock" begins.
  std::optional<std::size_t> last_noun(std::size_t first) const {
    const std::string lead = words_between(first, own_);
    for (std::size_t end = lead.size(); end > 0; --end) {
      const bool is_whole = end == lead.size() || !text::is_letter(lead[end]);
      if (const std::string_view noun = clock_words().before(lead, end, "clock_nouns");
          is_whole && !noun.empty() && lead.substr(0, end).ends_with(noun)) {
        return end - noun.size();
      }
    }
    return std::nullopt;
  }

  // "Opening time" and "departure local time" are of something else.
  bool is_of_clock(std::size_t first, std::size_t noun) const {
    const std::string lead = words_between(first, own_);
    const Prose name(std::string_view(lead).substr(0, noun), Policy());
    std::size_t end = name.words.size();
    bool is_now = clock_words().in(std::string_view(lead).substr(noun), "clock_present") &&
                  lead.size() - noun < 24;
    const auto spelled = [&name](std::size_t size) {
      return std::string(name.text_of({0, name.word(size - 1).bytes.end}));
    };
    for (; end > 0 && !is_now; --end) {
      const Word& word = name.word(end - 1);
      is_now = ends_with_listed(spelled(end), "clock_present");
      const std::string_view owner =
          clock_words().before(spelled(end), word.bytes.end, "clock_owners");
      if (word.is_any({Cue::determiner, Cue::attributive, Cue::joins}) ||
          (word.kind == Word::Kind::mark && word.mark != '-')) {
        return !discourse::key_named(spelled(end)).all.has(discourse::Name::agenda) &&
               !is_of_other(lead.substr(noun));
      }
      if (!is_now && owner.empty() && !word.is_any({Cue::place, Cue::clock}) && word.mark != '-') {
        return false;
      }
      while (end > 1 && name.word(end - 1).bytes.begin + owner.size() > word.bytes.end) {
        --end;
      }
    }
    return is_now || !is_of_other(lead.substr(noun));
  }

  // "The time of the meeting is", "time limit:".
  static bool is_of_other(const std::string& rest) {
    const Prose words(rest, Policy());
    const Word& next = words.word(1);
    return words.cues.has_any({Cue::about, Cue::toward})
               ? !clock_words().in(rest, "clock_present") &&
                     !words.run(1, words.words.size()).has(Cue::clock)
               : next.is_content() && !next.capital && words.words.size() > 2 &&
                     !rest.starts_with("clock");
  }

  // The details of a booking have a line "Time:" too, under a heading that is no sentence.
  bool is_of_event(std::size_t first) const {
    const std::size_t paragraph = before_.rfind("\n\n");
    return std::ranges::any_of(prose_.words_of({0, first}), [&](const Word& word) {
      const std::string_view line = text::trim(
          before_.substr(word.bytes.end, before_.find('\n', word.bytes.end) - word.bytes.end));
      return discourse::key_named(prose_.text_of(word.bytes)).all.has(discourse::Name::agenda) &&
             (paragraph == before_.npos || word.bytes.begin > paragraph) && !line.ends_with('.') &&
             !line.ends_with("。");
    });
  }

  std::string_view before_;
  std::size_t offset_;
  Prose prose_;
  std::size_t own_;
};

// Alone, "10:16" may be a score or a verse, so a scan leaves it out.
void add_colons(std::string_view text, std::size_t most, std::vector<std::size_t>& places) {
  for (auto at = text.find(':', 1); at != text.npos && at + 1 < text.size() && places.size() < most;
       at = text.find(':', at + 1)) {
    if (text::is_digit(text[at - 1]) && text::is_digit(text[at + 1])) {
      places.push_back(at - 1);
    }
  }
}

}  // namespace

PromptTime time_in_prompt(std::string_view text, const std::vector<Mention>& mentions,
                          const TimeContext& context, const Policy& policy,
                          std::size_t most_clocks) {
  const DateRange today{context.today(), context.today()};
  const Date utc_date = Zone::utc().at(context.as_of()).date;
  const std::vector<Claim> claims = claims_of_now(text, mentions, context);

  PromptTime found;
  std::vector<std::size_t> places;
  auto claim = claims.begin();
  for (const Mention& mention : mentions) {
    const bool claimed = claim != claims.end() && claim->stated == &mention;
    const bool is_now = claimed && claim->truth == today;
    if (is_now && !claim->is_true() && mention.text != utc_date.iso()) {
      found.stale_today = mention.text;
    }
    found.names_today = found.names_today || is_now;
    claim += claimed ? 1 : 0;

    // A timestamp is a reading of the clock if it says so, or if it has this very minute in some
    // zone.
    const bool timed = mention.kind == Kind::instant || !mention.possible_times.empty();
    const auto from = mention.reading ? mention.reading->instants.from : std::nullopt;
    const auto away = from && !mention.relative ? std::chrono::abs(*from - context.as_of())
                                                : std::chrono::hours(99);
    const bool ticks =
        mention.reading && mention.reading->grain == Grain::second &&
        away < std::chrono::hours(27) &&
        (away + std::chrono::minutes(1)) % std::chrono::minutes(15) <= std::chrono::minutes(2);
    found.holds_all_day = found.holds_all_day && (!timed || away > std::chrono::hours(27 + 25));
    if (timed && (ticks || (is_now && !mention.used("implied_day")))) {
      found.clock_bytes.push_back(mention.bytes);
    } else if (timed && places.size() < most_clocks) {
      places.push_back(mention.bytes.begin);
    }
  }

  add_colons(text, most_clocks, places);
  for (const std::size_t byte : places) {
    if (const Setting setting(text, byte, policy); setting.reads_clock()) {
      found.clock_bytes.push_back(setting.bytes());
    }
  }
  std::ranges::stable_sort(found.clock_bytes, {}, &Span::begin);
  const auto overlap = [](Span one, Span next) { return next.begin < one.end; };
  found.clock_bytes.erase(std::unique(found.clock_bytes.begin(), found.clock_bytes.end(), overlap),
                          found.clock_bytes.end());
  return found;
}

}  // namespace nowline::check
