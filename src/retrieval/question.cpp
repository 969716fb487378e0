#include "retrieval/question.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "discourse/extent.hpp"
#include "discourse/prose.hpp"
#include "retrieval/terms.hpp"
#include "text/text.hpp"

namespace nowline::retrieval {
namespace {

using discourse::Cue;
using discourse::Fact;
using discourse::Form;
using discourse::Prose;

/// One turn, without what it may take over from the turn before.
class Asking {
 public:
  Asking(std::string_view text, const TimeContext& context, const Policy& policy,
         const discourse::Before& before)
      : text_(text), prose_(text, policy), context_(context), policy_(policy), words_(text) {
    // Documents are written in the past, so "March" is the last one unless the question looks
    // ahead.
    const bool looks_back = policy.prefer == Prefer::none && !prose_.cues.has(Cue::will);
    policy_.prefer = looks_back ? Prefer::past : policy.prefer;
    facts_ = discourse::Newest(text, [&before] { return before; }, policy_).read(context).facts;
    has_other_time_ =
        std::ranges::count(facts_, discourse::Role::replaced, &Fact::role) < std::ssize(facts_);
  }

  Question read() {
    read_order();
    std::erase_if(facts_, [this](const Fact& fact) { return !names_time(fact); });
    const auto as_of = std::ranges::find_if(
        facts_, [this](const Fact& one) { return words_of_as_of(one).has_value(); });
    if (as_of != facts_.end()) {
      facts_ = {Fact(*as_of)};
    }
    const auto unread = std::ranges::find_if(facts_, [](const Fact& one) { return !one.reading; });
    if (unread != facts_.end()) {
      question_.notice = text::quoted(unread->text) + " was not used. " + unread->reason;
    } else if (!facts_.empty()) {
      read_times();
    }
    question_.words = words_ == text_ ? words_ : text::lower(words_);
    return std::move(question_);
  }

  /// "And last year?", "What about EU orders?", "Is it still free?", 那去年呢.
  bool follows_up(const Question& own) const {
    const std::size_t topics = std::ranges::count_if(prose_.words, &Prose::Word::is_content);
    const Prose::Word& first = prose_.word(0);
    const bool is_linked =
        (prose_.cues.has(Cue::instead) && !prose_.cues.has_any({Cue::copula, Cue::amount})) ||
        (first.is(Cue::joins) && !first.is(Cue::condition)) ||
        (first.is(Cue::refers) && first.is(Cue::plain));
    constexpr std::size_t few = 6;
    return AskedTerms(own.words).rare.empty() || (is_linked && topics <= few) ||
           (prose_.cues.has(Cue::pronoun) && topics <= 2 && prose_.words.size() <= few + 2);
  }

 private:
  void blank(Span bytes) {
    words_.replace(bytes.begin, bytes.end - bytes.begin, bytes.end - bytes.begin, ' ');
  }

  std::size_t word_of(const Fact& fact) const {
    return static_cast<std::size_t>(
        std::ranges::upper_bound(prose_.words, fact.bytes.begin, {},
                                 [](const Prose::Word& one) { return one.bytes.end; }) -
        prose_.words.begin());
  }

  // A time's own word hides the classes of those in it.
  discourse::Cues cues_at(std::size_t word) const {
    const auto times = prose_.times_in({word, word + 1});
    return times.empty() ? prose_.word(word).cues : times.front().opening;
  }

  bool names_time(const Fact& fact) const {
    // "The latest policy" and "right now" ask for a state, which may date from any time.
    const bool is_state = fact.form == Form::present ||
                          (fact.form == Form::vague && cues_at(word_of(fact)).has(Cue::last));
    // With nothing in its place, "was it closed last week?" is about last week.
    const bool is_replaced = fact.role == discourse::Role::replaced && has_other_time_;
    const bool is_topic = fact.role == discourse::Role::topic && fact.names_festival;
    return !is_state && !is_topic && fact.frame != discourse::Frame::inert && !is_replaced &&
           fact.kind != Kind::duration && fact.kind != Kind::recurrence &&
           fact.form != Form::comparison && !fact.used("implied_day") &&
           (fact.reading || fact.form != Form::dependent);
  }

  void read_order() {
    for (std::size_t index = 0; index < prose_.words.size() && question_.order == Order::none;
         ++index) {
      const Prose::Word& word = prose_.words[index];
      const auto fact =
          std::ranges::find(facts_, index, [this](const Fact& one) { return word_of(one); });
      // "The first" may have been taken for a day of the month.
      const auto times = prose_.times_in({index, index + 1});
      const discourse::Cues cues = times.empty() ? word.cues : times.front().inner;
      if (cues.has_any({Cue::last, Cue::first}) && (fact == facts_.end() || !names_time(*fact))) {
        question_.order = cues.has(Cue::last) ? Order::latest : Order::first;
        question_.order_words = prose_.text_of(word.bytes);
      }
    }
  }

  /// With the words that say so, if the question is put at this time: "as of March", 三月时.
  std::optional<Span> words_of_as_of(const Fact& fact) const {
    const std::size_t own = word_of(fact);
    const Prose::Word& after = prose_.word(own + 1);
    if (cues_at(own).has(Cue::as_of)) {
      return fact.bytes;
    }
    if (after.kind == Prose::Word::Kind::han && after.is(Cue::as_of) && !after.is(Cue::until)) {
      return Span{fact.bytes.begin, after.bytes.end};
    }
    const bool is_located = prose_.word(own - 1).is(Cue::locating);
    const Prose::Word& before = prose_.word(own - (is_located ? 2 : 1));
    const bool is_back = is_located && before.is(Cue::later) && before.is(Cue::onward);
    return (before.is(Cue::as_of) && before.kind == Prose::Word::Kind::letters) || is_back
               ? std::optional(Span{before.bytes.begin, fact.bytes.end})
               : std::nullopt;
  }

  Reading reading_of(const Fact& fact) const {
    Reading reading = fact.reading.value();
    if (const DateRange days = discourse::extent_of(fact, policy_); days != reading.range) {
      const Zone& zone = context_.zone();
      reading = {Kind::range,
                 reading.grain,
                 days,
                 {zone.start_of(days.start.value_or(Date())),
                  zone.start_of(days.end.value_or(Date()) + 1)}};
    }
    return reading;
  }

  void add_window(const Fact& fact) {
    const Reading& own = question_.windows.emplace_back(reading_of(fact));
    if (own.range != fact.reading.value().range) {
      // "Six months ago" may well be seven.
      const std::chrono::days length{own.range.end.value_or(Date()) -
                                     own.range.start.value_or(Date())};
      question_.margin = std::max(question_.margin, length / 3);
    }
    Reading& all = question_.reading ? *question_.reading : question_.reading.emplace(own);
    // An end that is missing is open, and so the farthest.
    all.range = {
        std::min(all.range.start, own.range.start),
        all.range.end && own.range.end ? std::max(all.range.end, own.range.end) : std::nullopt};
    all.instants = {std::min(all.instants.from, own.instants.from),
                    all.instants.until && own.instants.until
                        ? std::max(all.instants.until, own.instants.until)
                        : std::nullopt};
    question_.expression += (question_.expression.empty() ? "" : ", ") + fact.text;
  }

  void read_times() {
    std::ranges::for_each(facts_, [this](const Fact& fact) { add_window(fact); });
    const Fact& fact = facts_.front();
    const auto [from, until] = question_.reading.value().instants;
    const Instant last = fact.kind == Kind::instant
                             ? from.value_or(context_.as_of())
                             : until.value_or(Instant::max()) - Instant::duration(1);
    const bool may_ask_state =
        last < context_.as_of() && facts_.size() == 1 && !prose_.cues.has(Cue::news);
    // "What was the policy in March 2024?"
    const std::size_t first = prose_.word(0).kind == Prose::Word::Kind::mark ? 1 : 0;
    const bool asks_state = may_ask_state && prose_.word(first).is(Cue::asks) &&
                            prose_.word(first + 1).is(Cue::copula) &&
                            prose_.word(first + 1).is(Cue::past);
    const auto as_of = words_of_as_of(fact);
    if (as_of || (asks_state && !fact.relative)) {
      question_.windows.clear();
      question_.as_of = std::min(context_.as_of(), last);
      question_.is_moved = last < context_.as_of();
      blank(as_of.value_or(Span()));
      return;
    }

    question_.is_ahead =
        from > context_.as_of() ||
        (fact.form == Form::vague && question_.reading->range.end > context_.today());
    question_.may_be_a_name = !fact.relative && facts_.size() == 1;
    question_.stood_at =
        may_ask_state && !prose_.cues.has(Cue::will) ? std::optional(last) : std::nullopt;
    std::ranges::for_each(facts_, [this](const Fact& one) { blank(one.bytes); });
    // Whatever the words for "news" are, the window says what is wanted.
    for (const Prose::Word& word : prose_.words) {
      blank(word.is(Cue::news) && !question_.is_ahead ? word.bytes : Span());
    }
  }

  std::string_view text_;
  Prose prose_;
  const TimeContext& context_;
  Policy policy_;
  std::vector<Fact> facts_;
  bool has_other_time_ = false;
  std::string words_;
  Question question_{.as_of = context_.as_of()};
};

Question after(Question own, const Question& earlier, Instant asked_at) {
  const std::string subject = earlier.all_words();
  if (own.expression.empty() && own.notice.empty() && own.order == Order::none) {
    Question same_time = earlier;
    same_time.words = std::move(own.words);
    same_time.as_of = earlier.as_of == asked_at ? own.as_of : earlier.as_of;
    own = std::move(same_time);
  }
  own.earlier_words = subject;
  // A turn that changes only the time asks the same kind of thing of it.
  const bool was_of_state = earlier.stood_at || !earlier.has_window();
  own.stood_at = was_of_state ? own.stood_at : std::nullopt;
  if (own.order == Order::none) {
    own.order = earlier.order;
    own.order_words = earlier.order_words;
  }
  return own;
}

Question read_turn(std::string_view text, const TimeContext& context, const Policy& policy,
                   discourse::Before before) {
  Asking asking(text, context, policy, before);
  Question own = asking.read();
  std::vector<discourse::Before::Message>& messages = before.messages;
  while (!messages.empty() && messages.back().speaker != discourse::Speaker::user) {
    messages.pop_back();
  }
  if (messages.empty() || !asking.follows_up(own)) {
    return own;
  }
  const discourse::Before::Message turn = std::move(messages.back());
  messages.pop_back();
  const TimeContext then(std::min(turn.at.value_or(context.as_of()), context.as_of()),
                         context.zone());
  return after(std::move(own), read_turn(turn.text, then, policy, std::move(before)), then.as_of());
}

}  // namespace

bool Question::in_window(Instant instant, Instant::duration beyond) const {
  return std::ranges::any_of(windows, [&](const Reading& window) {
    const auto& [from, until] = window.instants;
    return (!from || instant >= *from - beyond) && (!until || instant < *until + beyond);
  });
}

void Question::drop_window() {
  words += ' ' + std::exchange(expression, {});
  reading.reset();
  windows.clear();
  is_ahead = may_be_a_name = false;
}

void Question::set_zones(const Zone& of_collection, const Zone& own) {
  if (reading && reading->grain >= Grain::day && of_collection.name() != own.name()) {
    zones.emplace(of_collection, own);
  }
}

Dates Question::moved(const Dates& dates) const {
  const auto move = [this](Instant edge) {
    const auto& [of_collection, own] = zones.value();
    if (edge == Instant::min() || edge == Instant::max()) {
      return edge;
    }
    const Date day = of_collection.at(edge).date;
    return of_collection.start_of(day) == edge ? own.start_of(day) : edge;
  };
  return {move(dates.created_at), move(dates.valid_from), move(dates.valid_until)};
}

Question read_question(std::string_view text, const TimeContext& context, const Policy& policy,
                       const discourse::Before& before) {
  return read_turn(text, context, policy, before);
}

}  // namespace nowline::retrieval
