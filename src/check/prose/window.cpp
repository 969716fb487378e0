#include <algorithm>
#include <array>

#include "check/prose/answer.hpp"
#include "check/stated.hpp"
#include "discourse/use.hpp"
#include "text/text.hpp"

// Dates that an answer puts forward as lying in the window that was asked about.
namespace nowline::check {
namespace {

using discourse::Cue;
using discourse::Cues;
using discourse::Fact;
using discourse::Prose;
using discourse::Use;
using Word = Prose::Word;

constexpr Cues setting_apart{Cue::apart, Cue::refers,    Cue::against, Cue::example,
                             Cue::birth, Cue::condition, Cue::supposes};

/// Where a date stands in the answer's layout.
struct Seat {
  std::size_t line = 0;
  /// In a table, from 1.
  std::ptrdiff_t column = 0;
  bool is_in_list = false;
  bool is_first_of_line = false;
  /// The line that introduces its list or table.
  std::optional<std::size_t> heading;
  bool is_inside = false;
};

class WindowCheck {
 public:
  explicit WindowCheck(Answer& answer)
      : answer_(answer),
        prose_(answer.prose),
        evidence_(answer.evidence),
        windows_(evidence_.windows),
        today_(answer.now.today()) {
    for (const Fact& fact : evidence_.asked()) {
      if (!ranges_of(fact).empty() && std::ranges::count(windows_, ranges_of(fact).front()) > 0 &&
          asked_ == nullptr) {
        asked_ = &fact;
      }
    }
    seat_mentions();
  }

  void run() {
    for (std::size_t index = 0; index < seats_.size(); ++index) {
      const Mention& mention = answer_.mentions[index];
      if (!states_a_date(mention) || seats_[index].is_inside ||
          answer_.findings.contains(mention.bytes.begin) ||
          (answer_.is_inert(answer_.word_of(mention)) && !evidence_.is_strict) ||
          was_said(mention)) {
        continue;
      }
      // What a tool gave is no invention, unless the answer itself says that it is of the window.
      if ((evidence_.is_strict || is_claimed(index)) &&
          (!is_supplied(mention) || repeats_window(index))) {
        answer_.add(FindingCode::outside_window, mention.bytes,
                    {.found = ranges_of(mention).front(),
                     .expected = windows_.front(),
                     .because = {Ground::Source::user,
                                 asked_ != nullptr ? asked_->text : spelled(windows_.front())}});
      }
    }
  }

 private:
  bool is_list_item(const Prose::Run& line) const {
    const Word& first = prose_.word(line.first);
    return !line.empty() &&
           ((first.is_mark(U"-*•·") && !prose_.word(line.first + 1).joined) || first.mark == '|' ||
            (first.kind == Word::Kind::mark &&
             prose_.word(line.first + 1).kind == Word::Kind::time && !first.is_mark(U"#\"(")) ||
            (first.kind == Word::Kind::number && prose_.word(line.first + 1).is_mark(U".)、")));
  }

  void seat_mentions() {
    std::optional<std::size_t> heading;
    auto mention = answer_.mentions.begin();
    for (std::size_t line = 0; line < prose_.lines.size(); ++line) {
      const Prose::Run& words = prose_.lines[line];
      Seat seat{.line = line, .is_in_list = is_list_item(words), .is_first_of_line = true};
      seat.heading = seat.is_in_list ? heading : std::nullopt;
      heading = seat.is_in_list || words.empty() ? heading : line;
      for (std::size_t word = words.first; word < words.end; ++word) {
        seat.column += prose_.word(word).mark == '|' ? 1 : 0;
        if (mention != answer_.mentions.end() && answer_.word_of(*mention) == word) {
          seat.is_inside =
              std::ranges::any_of(answer_.readings_of(*mention),
                                  [this](const DateRange& days) { return overlaps_window(days); });
          seats_.push_back(seat);
          if (states_a_date(*mention) && seat.is_inside &&
              !is_setting(ranges_of(*mention).front())) {
            has_date_inside_ = true;
            columns_inside_.insert(seat.column);
          }
          seat.is_first_of_line = seat.is_first_of_line && !states_a_date(*mention);
          ++mention;
        }
      }
    }
    const auto denial =
        std::ranges::find_if(prose_.words, [](const Word& word) { return word.is(Cue::denies); });
    first_denial_ = static_cast<std::size_t>(denial - prose_.words.begin());
  }

  // A year that holds the week asked about places nothing in it.
  bool is_setting(const DateRange& days) const {
    const DateRange bounded{days.start ? days.start : days.end, days.end ? days.end : days.start};
    return length_of(bounded) >= 10 * std::max(length_of(windows_.front()), 4);
  }

  bool overlaps_window(const DateRange& days) const {
    return std::ranges::any_of(windows_,
                               [&days](const DateRange& window) { return window.overlaps(days); });
  }

  bool was_said(const Mention& mention) const {
    constexpr std::size_t most_facts = 256;
    const std::span<const Fact> facts = evidence_.read.facts;
    return std::ranges::any_of(answer_.readings_of(mention), [&](const DateRange& days) {
      const auto gives = [&](const Fact& fact) {
        const bool is_asked =
            fact.message >= evidence_.turn_begin && fact.message < evidence_.turn_end;
        return (fact.footing.earlier && fact.footing.earlier->range == days) ||
               ((is_asked || evidence_.is_given(fact)) &&
                std::ranges::any_of(ranges_of(fact), [&](const DateRange& own) {
                  return own == days ||
                         (days.is_one_day() && (own.start == days.start || own.end == days.end)) ||
                         (length_of(days) >= 28 && days.contains(own) && states_a_date(fact)) ||
                         (is_asked && own.contains(days) && fact.form != discourse::Form::vague &&
                          length_of(own) < 400);
                }));
      };
      return !days.start || !days.end || days == DateRange{today_, today_} ||
             std::ranges::any_of(facts.last(std::min(facts.size(), most_facts)), gives);
    });
  }

  bool is_supplied(const Mention& mention) const {
    const Supplied& supplied = evidence_.supplied();
    return !supplied.is_whole ||
           std::ranges::any_of(answer_.readings_of(mention), [&](const DateRange& days) {
             return supplied.has(days) || (lacks_year(mention) && (supplied.has(moved(days, -12)) ||
                                                                   supplied.has(moved(days, 12))));
           });
  }

  // "Due this week:", over a list or in the date's own sentence.
  bool repeats_window(std::size_t index) const {
    const Seat& seat = seats_[index];
    const Prose::Sentence& sentence = prose_.sentence_of(answer_.word_of(answer_.mentions[index]));
    const Prose::Run& run =
        seat.heading ? prose_.lines[*seat.heading] : static_cast<const Prose::Run&>(sentence);
    const auto word_of = [this](const Mention& one) { return answer_.word_of(one); };
    auto one = std::ranges::lower_bound(answer_.mentions, run.first, {}, word_of);
    for (int count = 0; count < 8 && one != answer_.mentions.end() && run.holds(word_of(*one));
         ++count, ++one) {
      if (!states_a_date(*one) && one->reading && one->reading->range == windows_.front()) {
        return !run.has(Cue::denies) && !run.has_any(setting_apart);
      }
    }
    return false;
  }

  bool names_other_window(const Prose::Run& run) const {
    const auto word_of = [this](const Mention& one) { return answer_.word_of(one); };
    auto one = std::ranges::lower_bound(answer_.mentions, run.first, {}, word_of);
    for (int count = 0; count < 8 && one != answer_.mentions.end() && run.holds(word_of(*one));
         ++count, ++one) {
      if (!states_a_date(*one) && one->reading && one->reading->grain >= Grain::day &&
          !one->names_festival && !overlaps_window(one->reading->range) &&
          one->reading->range != DateRange{today_, today_}) {
        return true;
      }
    }
    return false;
  }

  // Whether some words say what the question said: "due" for "What is due this week?".
  bool echoes_question(std::size_t first, std::size_t end) const {
    return asked_ != nullptr &&
           std::ranges::any_of(prose_.words_of({first, end}), [this](const Word& word) {
             const std::string own = text::lower(prose_.text_of(word.bytes));
             const bool has_content = word.is_any({Cue::present, Cue::participle, Cue::plans}) ||
                                      (word.is_content() && own.size() > 3);
             return has_content && !word.is_any({Cue::copula, Cue::perfect, Cue::subject}) &&
                    asked_->clause.find(own.substr(
                        0, word.kind == Word::Kind::han ? own.size() : 5)) != std::string::npos;
           });
  }

  bool is_set_apart(const Use& use, const Seat& seat, const DateRange& days) const {
    const Prose::Clause& clause = use.clause;
    const Word& opening = prose_.word(clause.first);
    // A label or an opening phrase speaks for the clause after it.
    const Prose::Run lead = prose_.run(
        std::max(use.sentence.first, use.time.word - std::min<std::size_t>(use.time.word, 24)),
        std::min(clause.end, use.time.word + 24));
    const bool is_since = (use.lead.has_any({Cue::since, Cue::source}) && days.is_one_day()) ||
                          use.time.opening.has(Cue::since) || use.next.is(Cue::since) ||
                          use.lead.has(Cue::since);
    const bool is_embedded = opening.is(Cue::embeds) && clause.first != use.sentence.first;
    const bool is_moved =
        clause.has(Cue::moves) &&
        (use.lead.has_any({Cue::toward, Cue::source, Cue::moves}) || use.next.is(Cue::moves)) &&
        (asked_ == nullptr || !asked_->cues.has(Cue::moves));
    const bool is_under_other_heading =
        seat.heading && (prose_.lines[*seat.heading].has_any(setting_apart) ||
                         prose_.lines[*seat.heading].has(Cue::denies));
    // "Next week:" heads the dates of another window.
    const bool is_of_other_window = names_other_window(
        seat.heading ? prose_.lines[*seat.heading] : prose_.run(lead.first, use.time.word));
    Cues apart = setting_apart;
    apart.remove(asked_ != nullptr && seat.is_in_list ? Cues{Cue::birth} : Cues());
    return lead.has_any(apart) || is_since || is_embedded || is_moved || is_under_other_heading ||
           is_of_other_window || clause.has(Cue::denies) || use.sentence.is_question;
  }

  // What has happened is not of a window to come, nor the other way round.
  bool is_in_other_tense(const Use& use, const DateRange& days) const {
    const DateRange& window = windows_.front();
    const Cues asked = asked_ != nullptr ? asked_->cues : Cues{Cue::past};
    if (use.clause.has(Cue::past) && !use.clause.has_any({Cue::plans, Cue::moves}) &&
        !asked.has_any({Cue::past, Cue::shows, Cue::amount, Cue::plans})) {
      return window.start >= today_ && days.end < today_;
    }
    return days.start > today_ && window.end && *window.end <= today_ &&
           use.clause.has_any({Cue::will, Cue::wish, Cue::begins, Cue::onward}) &&
           !use.clause.has(Cue::past);
  }

  // The window before the one asked about, or the same a year earlier.
  bool is_baseline(const DateRange& days) const {
    const DateRange& window = windows_.front();
    return days.overlaps(moved(window, -12)) ||
           days.overlaps(moved(window, 0, -std::min(length_of(window), 3660)));
  }

  // Whether two dates are given in the same way: "2.3 on March 23 and 2.4 on June 3".
  bool is_parallel(std::size_t index, std::size_t other, const Use& use) const {
    if (other >= seats_.size() || !seats_[other].is_inside ||
        !states_a_date(answer_.mentions[other])) {
      return false;
    }
    const std::size_t word = use.time.word;
    const std::size_t fellow = answer_.word_of(answer_.mentions[other]);
    const auto is_same_at = [&](int step) {
      return prose_.text_of(answer_.beside(word, step).bytes) ==
             prose_.text_of(answer_.beside(fellow, step).bytes);
    };
    if (seats_[index].is_in_list && seats_[other].is_in_list &&
        seats_[index].line != seats_[other].line) {
      return is_same_at(-1) && answer_.beside(word, -1).is_spelled() &&
             seats_[index].is_first_of_line && seats_[other].is_first_of_line;
    }
    const std::size_t first = std::min(word, fellow);
    const std::size_t last = std::max(word, fellow);
    if (!use.sentence.holds(fellow) || last - first > 24) {
      return false;
    }
    const Prose::Run between = prose_.run(first + 1, last);
    const bool is_separated = prose_.word(first).clause != prose_.word(last).clause ||
                              std::ranges::any_of(prose_.words_of(between), [](const Word& one) {
                                return one.mark == U'、';
                              });
    return is_separated && ((is_same_at(-1) && !between.has_any(discourse::verbs) &&
                             !between.has(Cue::participle)) ||
                            (use.next.kind == Word::Kind::han && is_same_at(1)));
  }

  // A version such as 2.4, which may have been taken for a date, can stand between.
  bool is_one_of_a_series(std::size_t index, const Use& use) const {
    return std::ranges::any_of(std::array{index - 1, index - 2, index + 1},
                               [&](std::size_t other) { return is_parallel(index, other, use); });
  }

  // "It opened on September 20, and runs until January 10."
  bool begins_span_over_window(std::size_t index, const DateRange& days) const {
    const std::vector<DateRange> next =
        index + 1 < seats_.size() && seats_[index + 1].line == seats_[index].line
            ? ranges_of(answer_.mentions[index + 1])
            : std::vector<DateRange>();
    return !next.empty() && next.front().end && days.end < windows_.front().start &&
           overlaps_window({days.start, next.front().end});
  }

  bool is_claimed(std::size_t index) const {
    const Mention& mention = answer_.mentions[index];
    const Seat& seat = seats_[index];
    const Use use(prose_, answer_.time_of(mention));
    const DateRange days = ranges_of(mention).front();
    // A month or a year in an answer about some days is their setting.
    const bool is_coarser =
        length_of(days) >= 28 && length_of(days) > length_of(windows_.front()) + 3 &&
        mention.reading.value_or(Reading{.grain = Grain::month}).grain >= Grain::month;
    // "On this day in history".
    const int years = today_.year() - days.start.value_or(today_).year();
    const bool is_anniversary =
        years > years_of_training && moved(days, 12 * years) == windows_.front();
    if (is_coarser || is_anniversary || answer_.is_quoted[use.time.word] || evidence_.is_invented ||
        mention.names_festival || is_set_apart(use, seat, days)) {
      return false;
    }
    const bool echoes = echoes_question(
        std::max(use.clause.first, use.time.word - std::min<std::size_t>(use.time.word, 4)),
        std::min(use.clause.end, use.time.word + 4));
    const bool repeats = repeats_window(index);
    if ((first_denial_ < use.time.word && !repeats && !(has_date_inside_ && seat.is_in_list)) ||
        (is_in_other_tense(use, days) && !echoes)) {
      return false;
    }
    if (begins_span_over_window(index, days)) {
      return false;
    }
    if (length_of(days) == 1 && length_of(windows_.front()) + std::ssize(windows_) > 2 &&
        is_one_of_a_series(index, use)) {
      return true;
    }
    // "(invoiced June 6)" is an aside on its item.
    const auto lead =
        prose_.words_of({use.time.word - std::min<std::size_t>(use.time.word, 4), use.time.word});
    const auto bracket = std::find_if(lead.rbegin(), lead.rend(),
                                      [](const Word& word) { return word.is_mark(U"()"); });
    const bool opens_bracket = bracket != lead.rend() && bracket->mark == '(';
    const bool is_alone_in_it =
        prose_.word(use.time.word - 1).mark == '(' && !use.next.is_spelled();
    if (opens_bracket && !is_alone_in_it && !echoes) {
      return false;
    }
    if (seat.column > 0) {
      return has_date_inside_ ? columns_inside_.contains(seat.column) &&
                                    !(is_baseline(days) && length_of(days) > 1)
                              : seat.is_first_of_line;
    }
    const bool has_other_verb =
        use.clause.has_any({Cue::participle, Cue::past, Cue::onward}) && !echoes;
    if (!has_date_inside_) {
      constexpr std::size_t opening_sentences = 4;
      return (seat.is_in_list ? seat.is_first_of_line && (!has_other_verb || repeats ||
                                                          use.clause.first + 1 >= use.time.word)
                              : use.clause.sentence < opening_sentences || echoes) &&
             !(is_baseline(days) && evidence_.asked_cues().has(Cue::against));
    }
    const bool has_own_inside = index + 1 < seats_.size() && seats_[index + 1].line == seat.line &&
                                seats_[index + 1].is_inside &&
                                use.sentence.holds(answer_.word_of(answer_.mentions[index + 1])) &&
                                states_a_date(answer_.mentions[index + 1]);
    if ((is_baseline(days) && length_of(days) >= length_of(windows_.front())) ||
        (has_own_inside && !echoes)) {
      return false;
    }
    return seat.is_in_list
               ? seat.is_first_of_line &&
                     (!has_other_verb || prose_.lines[seat.line].first + 4 >= use.time.word)
               : echoes;
  }

  Answer& answer_;
  const Prose& prose_;
  const Evidence& evidence_;
  const std::vector<DateRange>& windows_;
  Date today_;
  /// The fact of the first window, if its words are known.
  const Fact* asked_ = nullptr;
  /// For each mention.
  std::vector<Seat> seats_;
  bool has_date_inside_ = false;
  std::set<std::ptrdiff_t> columns_inside_;
  /// After "nothing this week", other dates are offered instead.
  std::size_t first_denial_ = 0;
};

}  // namespace

void check_window(Answer& answer) {
  if (!answer.evidence.windows.empty() && !answer.mentions.empty()) {
    WindowCheck(answer).run();
  }
}

}  // namespace nowline::check
