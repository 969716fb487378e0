#include "discourse/message.hpp"

#include <algorithm>

#include "discourse/anchored.hpp"
#include "discourse/footing.hpp"
#include "discourse/need.hpp"
#include "language/grammar/phrases.hpp"
#include "nowline/language.hpp"
#include "text/text.hpp"

namespace nowline::discourse {
namespace {

using language::Unit;
namespace node = language::node;

// How many mentions away in a message one can bear on another.
constexpr std::size_t nearby = 8;

bool needs_others(Form form) {
  return form == Form::clock || form == Form::dependent || form == Form::length ||
         form == Form::comparison || form == Form::recurrence;
}

bool has_cycle(Form form) {
  return form >= Form::weekday && form <= Form::yearless_period;
}

// "By Friday" is about Friday.
Reading anchor_in(const Fact& fact, const Zone& zone, bool only_last_day) {
  const Reading& reading = fact.reading.value();
  const auto& [start, end] = reading.range;
  if (!start || !end || (fact.used("deadline") && reading.grain >= Grain::day) || only_last_day) {
    return language::Extent::of(end.value_or(start.value_or(Date()))).reading(zone);
  }
  return fact.used("deadline") && reading.instants.until
             ? language::Extent::of_instant(*reading.instants.until, Unit::minute, zone)
                   .reading(zone)
             : reading;
}

class MessageReading {
 public:
  MessageReading(const Prose& prose, History& history, const Circumstances& circumstances)
      : prose_(prose),
        history_(history),
        circumstances_(circumstances),
        said_(circumstances.said),
        policy_(circumstances.policy),
        first_(history.facts().size()) {}

  std::vector<Found> run() {
    if (prose_.times.empty()) {
      return {};
    }
    const std::vector<Framing> frames = frames_of(prose_, said_, policy_);
    for (const Prose::Time& time : prose_.times) {
      gather(time, frames[time.word]);
    }
    for (const bool dependent : {false, true}) {
      for (std::size_t index = 0; index < found_.size(); ++index) {
        if (needs_others(found_[index].form) == dependent) {
          read(index);
        }
      }
    }
    return std::move(found_);
  }

 private:
  struct Source {
    const Fact* fact = nullptr;
    std::size_t place = 0;
    bool is_unsure = false;
    /// In messages.
    std::size_t distance = 0;
  };

  Leaning leaning_of(const Use& use, const Framing& framing, Form form) {
    Leaning leaning = use.leaning_in_message();
    const bool is_open = !leaning ? use.clause.unknown_han <= 3
                                  : leaning.strength == Strength::weak && use.is_elliptical();
    if (is_open && framing.frame == Frame::live && form != Form::calendar &&
        form != Form::present) {
      const Leaning earlier = history_.leaning();
      leaning = earlier ? earlier : leaning;
    }
    return leaning;
  }

  // "The 13th from Denver" is a day, and "the 13th floor" is not.
  bool is_believed(const Use& use, const Framing& framing) {
    const language::Phrase& phrase = use.time.phrase;
    if (phrase.as<node::Duration>() != nullptr) {
      return use.movement() != Link::none;
    }
    if (phrase.shape().current) {
      return use.sentence.has(Cue::counts);
    }
    const auto* refusal = phrase.tree->get<node::Refusal>(core_of(phrase));
    if (refusal != nullptr && refusal->from_earlier != language::NodeId::none) {
      return use.clause.has_any({Cue::plans, Cue::moves}) &&
             use.lead.has_any({Cue::toward, Cue::plans, Cue::moves});
    }
    const std::string_view text = prose_.text_of(phrase.bytes);
    const bool has_digits = text.find_first_of("0123456789") != std::string_view::npos;
    const bool is_placed = use.lead.has_any({Cue::locating, Cue::toward, Cue::source});
    if (!phrase.shape().cycle || !use.stands_free() ||
        (!is_placed &&
         !(has_digits && text.find_first_of("/.-") == std::string_view::npos && text.size() > 2))) {
      return false;
    }
    const Leaning leaning = leaning_of(use, framing, Form::weekday);
    return (leaning.acts || leaning.strength >= Strength::fair || history_.is_answering()) &&
           (has_digits ||
            (use.clause.has_any({Cue::plans, Cue::happens, Cue::moves}) &&
             phrase.shape().cycle != Unit::month) ||
            (use.time.opening.has(Cue::determiner) && use.lead.has(Cue::locating) && leaning.acts));
  }

  void gather(const Prose::Time& time, const Framing& framing) {
    const language::Phrase& phrase = time.phrase;
    if (phrase.is_doubted &&
        (framing.frame == Frame::inert || !is_believed(Use(prose_, time), framing))) {
      return;
    }
    const language::Evaluation alone =
        language::evaluate(*phrase.tree, phrase.root, said_, policy_);
    if ((phrase.is_certain && !phrase.is_doubted) || alone.resolution.status != Status::invalid) {
      found_.push_back({&time, form_of(phrase, alone), framing});
    }
  }

  // The nearest in its own message and block that passes a test.
  template <class Test>
  Source beside(std::size_t index, bool also_after, const Test& test) const {
    const auto at = [&](std::size_t other) {
      const bool fits = other < found_.size() &&
                        found_[other].framing.block == found_[index].framing.block &&
                        test(found_[other]);
      return fits ? Source{&found_[other].fact, first_ + other} : Source();
    };
    const auto in_sentence = [&](std::size_t other) {
      return other < found_.size() &&
             prose_.sentence_of(found_[index].time->word).holds(found_[other].time->word);
    };
    for (const bool only_sentence : {true, false}) {
      for (std::size_t step = 1; step <= nearby; ++step) {
        for (const std::size_t other :
             {index - step, also_after && only_sentence ? index + step : found_.size()}) {
          if (const Source source = !only_sentence || in_sentence(other) ? at(other) : Source();
              source.fact != nullptr) {
            return source;
          }
        }
      }
    }
    return {};
  }

  Source source_of(std::size_t index, bool also_after = false) {
    const Prose::Clause& clause = prose_.clause_of(found_[index].time->word);
    const Source own = beside(index, also_after, [&](const Found& other) {
      const bool is_moved = other.fact.role == Role::replaced && other.fact.reading &&
                            clause.holds(other.time->word) && clause.has(Cue::moves) &&
                            found_[index].form != Form::clock;
      return can_anchor(other.fact) || is_moved;
    });
    if (own.fact != nullptr || found_[index].framing.frame != Frame::live) {
      return own;
    }
    // A day that we could not settle may be the one meant.
    const auto is_unsettled = [](const Found& other) {
      return !needs_others(other.form) && !other.fact.reading && other.fact.frame == Frame::live &&
             other.fact.role != Role::topic && other.fact.role != Role::standing;
    };
    if (beside(index, also_after, is_unsettled).fact != nullptr) {
      return {.is_unsure = true};
    }
    const History::Earlier earlier = history_.earlier();
    return {earlier.fact ? &history_.facts()[*earlier.fact] : nullptr, earlier.fact.value_or(0),
            earlier.is_unsure, earlier.distance};
  }

  void link(Fact& fact, Link link, const Source& source, bool only_last_day = false) const {
    fact.footing.link = source.fact != nullptr ? link : Link::unknown;
    if (source.fact != nullptr) {
      fact.footing.earlier = anchor_in(*source.fact, said_.zone(), only_last_day);
      fact.source = source.place;
    }
  }

  // Something to come is not placed by a time that has gone, nor the other way round.
  bool faces(const Source& source, const Leaning& leaning) const {
    if (source.fact == nullptr) {
      return false;
    }
    const auto& [start, end] = source.fact->reading.value().range;
    return leaning.direction == Prefer::future && leaning.strength >= Strength::fair
               ? !end || end >= said_.today()
               : leaning.direction != Prefer::past || !start || start <= said_.today();
  }

  void link_clock(std::size_t index, const Use& use, const Leaning& leaning) {
    Fact& fact = found_[index].fact;
    const Source source = source_of(index, true);
    const bool is_beside = source.fact != nullptr && source.distance == 0;
    const bool follows_up = use.clause.has(Cue::moves) || use.is_elliptical() || leaning.acts ||
                            (source.distance > 0 && history_.is_answering());
    if (is_beside || (faces(source, leaning) && follows_up)) {
      // A reminder "at 9" may be for the day under discussion, or for the next 9 o'clock.
      const bool is_one_day = anchor_in(*source.fact, said_.zone(), false).range.is_one_day();
      const bool is_own_alarm = !is_beside && use.clause.has(Cue::alerts) &&
                                !source.fact->is_accepted &&
                                source.fact->reading.value().range.start > said_.today() + 1;
      link(fact, Link::counts_from, is_one_day && !is_own_alarm ? source : Source());
    } else if (source.is_unsure || use.clause.has(Cue::moves)) {
      fact.footing.link = Link::unknown;
    }
  }

  // Whether the event of "an hour before the meeting" or 会议前一小时 is what the earlier time is
  // of.
  bool is_dated_by(const Use& use, const Source& source) {
    const Prose::Word* event = use.event();
    if (event == nullptr || event->is_any({Cue::starts, Cue::embeds})) {
      return event != nullptr;
    }
    const std::string name = text::lower(prose_.text_of(event->bytes));
    return (source.distance == 0 && source.fact->clause.find(name) != std::string::npos &&
            !use.clause.holds(found_[source.place - first_].time->word)) ||
           history_.dates(name, source.fact->reading.value().range);
  }

  void link_dependent(std::size_t index, const Use& use, const Leaning& leaning) {
    Fact& fact = found_[index].fact;
    const Source source = source_of(index);
    const language::Phrase& phrase = use.time.phrase;
    const auto* refusal = phrase.tree->get<node::Refusal>(core_of(phrase));
    if (refusal != nullptr && refusal->reason == language::refusals::unknown_event &&
        (source.fact == nullptr || !is_dated_by(use, source))) {
      return;
    }
    // 之后那个月 is not 那个月.
    if (const auto* period =
            refusal != nullptr ? phrase.tree->get<node::Relative>(refusal->from_earlier) : nullptr;
        period != nullptr && period->offset == 0 && use.lead.has(Cue::refers) &&
        !use.lead.has(Cue::plain)) {
      return;
    }
    const auto* assumed = phrase.tree->get<node::Assumed>(core_of(phrase));
    const auto* shift = assumed != nullptr ? phrase.tree->get<node::Shift>(assumed->base) : nullptr;
    // With nothing to count from, "the previous quarter" and "call me an hour later" count from
    // now.
    const bool may_count_from_now =
        assumed != nullptr && !use.clause.has(Cue::moves) &&
        (shift == nullptr ? leaning.acts || use.clause.has(Cue::record)
                          : shift->direction > 0 && use.clause.has(Cue::alerts));
    if (source.fact != nullptr || source.is_unsure || !may_count_from_now) {
      link(fact, Link::counts_from, source);
    }
  }

  void link_in_cycle(std::size_t index, const Use& use, const Leaning& leaning) {
    const Form form = found_[index].form;
    const bool goes_on = use.clause.has(Cue::onward) && leaning.direction != Prefer::past;
    // "Last week (Monday to Friday)".
    const bool narrows = prose_.word(use.time.word - 1).mark == '(' &&
                         prose_.word(use.time.word - 2).kind == Prose::Word::Kind::time;
    const bool follows_up = goes_on || narrows || use.clause.has(Cue::moves) || use.is_elliptical();
    if (policy_.prefer != Prefer::none || policy_.strict ||
        use.time.phrase.as<node::Open>() != nullptr || use.sentence.has(Cue::counts) ||
        (!follows_up && (form == Form::weekday || use.clause.has(Cue::alerts))) ||
        use.is_replaced()) {
      return;
    }
    const Source source = source_of(index);
    if ((!faces(source, leaning) && !(narrows && source.fact != nullptr)) ||
        source.distance > (follows_up ? 4U : 2U)) {
      return;
    }
    const Reading earlier = anchor_in(*source.fact, said_.zone(), false);
    const int days = earlier.range.end.value_or(Date()) - earlier.range.start.value_or(Date());
    const bool is_today = earlier.range == DateRange{said_.today(), said_.today()};
    const int longest = form == Form::weekday ? 6 : (form == Form::day_of_month ? 30 : 365);
    const bool is_ahead = earlier.range.start >= said_.today();
    // "In 1815 he lost, on June 18", but not "We met in 2019. I leave on June 18".
    const bool shares_year = follows_up || form == Form::day_of_month ||
                             (!source.fact->relative && leaning.direction != Prefer::future);
    if (days > longest || is_today || !shares_year) {
      return;
    }
    const Link in_future =
        goes_on && days == 0
            ? Link::after
            : (days == 0 || form >= Form::yearless_date ? Link::near : Link::within);
    link(found_[index].fact, is_ahead && earlier.grain < Grain::year ? in_future : Link::within,
         source);
  }

  void link_same_time(std::size_t index, const Use& use) {
    const language::Phrase& phrase = use.time.phrase;
    const language::TimeOfDay* time = time_of(phrase);
    const bool says_same = ((time != nullptr && time->clock &&
                             time->clock->form == language::ClockTime::Form::same_as_now) ||
                            phrase.as<node::Shift>() != nullptr) &&
                           use.time.opening.has(Cue::refers);
    // 两天后 counts from now, and 再过两天 from the earlier time.
    const bool is_moved = phrase.as<node::Shift>() != nullptr &&
                          phrase.as<node::Shift>()->direction > 0 &&
                          is_chinese(prose_.text_of(phrase.bytes)) &&
                          (use.clause.has_any({Cue::moves, Cue::onward}) ||
                           (use.is_elliptical() && history_.is_answering()));
    // "And the next month?"
    const auto* period = phrase.as<node::Relative>();
    const bool steps_on = period != nullptr && use.is_elliptical() &&
                          (use.time.opening.has(Cue::refers) ||
                           (period->offset > 0 && use.time.opening.has(Cue::determiner)));
    if (!says_same && !is_moved && !steps_on) {
      return;
    }
    const Source source = source_of(index);
    if (source.fact == nullptr && !(says_same && source.is_unsure)) {
      return;
    }
    const bool has_clock =
        source.fact != nullptr && source.fact->reading.value().kind == Kind::instant;
    link(found_[index].fact,
         is_moved && !says_same && !use.lead.has(Cue::refers) ? Link::near : Link::same_time,
         has_clock || time == nullptr ? source : Source());
  }

  // "The last 7 days, excluding today".
  bool leaves_today_out(const Use& use) const {
    const auto* window = use.time.phrase.as<node::Window>();
    const Prose::Time* next = &use.time + 1;
    const auto* day = next != prose_.times.data() + prose_.times.size()
                          ? next->phrase.as<node::Relative>()
                          : nullptr;
    return window != nullptr && window->direction < 0 && window->amount.largest() == Unit::day &&
           day != nullptr && day->unit == Unit::day && day->offset == 0 &&
           use.sentence.holds(next->word) && prose_.word(next->word - 1).is(Cue::except);
  }

  void find_footing(std::size_t index, const Use& use, const Leaning& leaning) {
    Found& own = found_[index];
    Footing& footing = own.fact.footing;
    const bool is_decided = policy_.prefer != Prefer::none || policy_.strict ||
                            (circumstances_.is_cautious &&
                             (leaning.strength < Strength::firm || own.form == Form::clock));
    const bool takes_direction = has_cycle(own.form) || own.form == Form::festival ||
                                 own.form == Form::deictic || own.form == Form::clock;
    if (!is_decided && takes_direction) {
      footing.direction = leaning.direction;
      footing.strength = leaning.strength;
    }
    if (own.form == Form::clock) {
      link_clock(index, use, leaning);
    } else if (own.form == Form::dependent) {
      link_dependent(index, use, leaning);
    } else if (const Link movement = own.form == Form::length ? use.movement() : Link::none;
               movement != Link::none) {
      link(own.fact, movement, source_of(index, true), use.clause.has(Cue::extends));
    } else if (has_cycle(own.form)) {
      link_in_cycle(index, use, leaning);
    } else if (own.form == Form::deictic && leaves_today_out(use)) {
      footing.link = Link::before_today;
    } else if (own.form == Form::offset || own.form == Form::deictic) {
      link_same_time(index, use);
    }
  }

  // Whether what it says depends on a time of writing that nobody knows.
  bool lacks_its_now(const Found& own) const {
    const std::optional<Dateline>& dateline = own.framing.dateline;
    const bool is_absolute = own.form == Form::calendar || own.form == Form::computed ||
                             own.form == Form::refused || own.form == Form::length ||
                             own.form == Form::comparison;
    if (is_absolute || own.fact.footing.earlier || own.framing.is_dateline) {
      return false;
    }
    if (own.framing.frame == Frame::live) {
      return !circumstances_.is_time_known && own.form != Form::yearless_date &&
             own.form != Form::yearless_period;
    }
    const bool reads_clock =
        own.time->phrase.shape().unit < Unit::day && time_of(own.time->phrase) == nullptr;
    return !dateline || (reads_clock && !dateline->has_clock);
  }

  Role role_of(const Found& own, const Weighed& weighed) const {
    const Use& use = weighed.use;
    if (own.form == Form::recurrence) {
      return Role::recurrence;
    }
    if (own.form == Form::length && own.fact.footing.link == Link::none) {
      return Role::length;
    }
    if (own.framing.is_dateline ||
        (use.clause.has(Cue::birth) && !use.clause.has_any({Cue::plans, Cue::moves, Cue::agenda}) &&
         !use.sentence.has(Cue::counts) &&
         ((has_cycle(own.form) && own.form != Form::weekday) || own.form == Form::calendar))) {
      return Role::standing;
    }
    if (is_topic(weighed, own.fact.footing)) {
      return Role::topic;
    }
    if (use.is_replaced()) {
      return Role::replaced;
    }
    return weighed.leaning.acts || own.form == Form::length ? Role::action : Role::window;
  }

  void compare(std::size_t index, language::Evaluation& word) {
    const auto is_window = [](const Found& other) { return can_anchor(other.fact); };
    Source source = beside(index, true, is_window);
    source = source.fact != nullptr ? source : source_of(index);
    if (source.fact == nullptr) {
      return;
    }
    language::Evaluation base{*source.fact, extent_of(source.fact->reading.value())};
    if (source.distance == 0) {
      const Found& other = found_[source.place - first_];
      base = settle(other.time->phrase, other.fact.footing, said_, policy_);
    }
    language::compare(word, base, said_, policy_);
    if (source.distance == 0) {
      std::ranges::copy(base.resolution.comparisons,
                        std::back_inserter(found_[source.place - first_].fact.comparisons));
    }
    found_[index].fact.source = source.place;
  }

  // "Every Monday, remind me at 9am, starting in May" is one rule.
  language::Evaluation read_recurrence(std::size_t index, const Use& use) {
    language::Phrase phrase = use.time.phrase;
    Fact& fact = found_[index].fact;
    language::Bearing bearing;
    bool is_limited = use.sentence.has(Cue::except);
    for (std::size_t other = index - std::min(index, nearby);
         other < std::min(found_.size(), index + nearby); ++other) {
      Found& one = found_[other];
      if (other == index || !use.sentence.holds(one.time->word)) {
        continue;
      }
      const language::TimeOfDay* time = time_of(one.time->phrase);
      const bool is_start = one.fact.reading && one.fact.reading->range.start &&
                            !one.fact.used("deadline") && !needs_others(one.form);
      if (one.form == Form::clock && time != nullptr && time_of(phrase) == nullptr) {
        const language::TimeOfDay copied = *time;
        phrase.root = phrase.tree->add(node::Timed{copied, phrase.root});
        one.fact.is_aside = fact.needs_neighbours = true;
      } else if (is_start && !bearing.earlier &&
                 (!one.fact.reading->range.end || time == nullptr)) {
        bearing.earlier = extent_of(*one.fact.reading);
        fact.needs_neighbours = true;
      } else if (one.form != Form::length && one.form != Form::recurrence &&
                 !one.fact.used("deadline") &&
                 !(one.fact.reading && !one.fact.reading->range.start)) {
        is_limited = true;
      }
    }
    const TimeContext written(fact.footing.written_at.value_or(said_.as_of()), said_.zone());
    language::Evaluation evaluation =
        language::evaluate(*phrase.tree, phrase.root, written, policy_, bearing);
    if (is_limited || fact.footing.link == Link::unknown) {
      evaluation.resolution.schedule.reset();
    }
    return evaluation;
  }

  // The clock time of a recurrence is on no one day.
  bool is_of_recurrence(std::size_t index, const Use& use) const {
    const auto repeats = [&use](const Found& other) {
      return other.form == Form::recurrence && use.sentence.holds(other.time->word);
    };
    return found_[index].form == Form::clock && beside(index, true, repeats).fact != nullptr;
  }

  void read(std::size_t index) {
    Found& own = found_[index];
    Fact& fact = own.fact;
    const language::Phrase& phrase = own.time->phrase;
    const Use use(prose_, *own.time);
    const Leaning leaning = own.framing.is_dateline ? Leaning{Prefer::past, Strength::firm}
                                                    : leaning_of(use, own.framing, own.form);
    fact.frame = own.framing.frame;
    if (own.framing.dateline && !own.framing.is_dateline) {
      fact.footing.written_at = own.framing.dateline->at;
    }
    if (fact.frame != Frame::inert) {
      find_footing(index, use, leaning);
    }
    if (lacks_its_now(own) || is_of_recurrence(index, use)) {
      fact.footing = {.link = Link::unknown};
      fact.source.reset();
    }

    language::Evaluation evaluation = own.form == Form::recurrence
                                          ? read_recurrence(index, use)
                                          : settle(phrase, fact.footing, said_, policy_);
    if (evaluation.compared && fact.frame == Frame::live) {
      compare(index, evaluation);
    }
    static_cast<Resolution&>(fact) = std::move(evaluation.resolution);
    fact.text = prose_.text_of(phrase.bytes);
    fact.words = own.form == Form::length ? prose_.text_of(use.moving_words()) : fact.text;
    constexpr std::size_t longest_clause = 160;
    fact.clause =
        text::lower(text::prefix(prose_.text_of(prose_.bytes_of(use.clause)), longest_clause));
    fact.bytes = phrase.bytes;
    fact.is_in_other_zone = names_zone(time_of(phrase));
    fact.needs_neighbours =
        fact.needs_neighbours || phrase.needs_neighbours || own.form == Form::comparison;
    fact.is_aside = fact.is_aside || (fact.source && use.clause.has(Cue::alerts));

    const bool may_answer = fact.frame == Frame::live && own.form != Form::calendar &&
                            own.form != Form::present && !use.sentence.is_question;
    const Weighed weighed{
        use, own.form, leaning,
        may_answer && (use.is_elliptical() || leaning.acts) && history_.is_answering(),
        fact.source >= first_};
    fact.role = role_of(own, weighed);
    fact.omission = is_anchored(prose_.text(), fact.bytes.end)
                        ? Omission::copyable
                        : omission_of(fact, weighed, said_.today());
    fact.is_aside = fact.is_aside || is_anchored(prose_.text(), fact.bytes.end);
  }

  const Prose& prose_;
  History& history_;
  const Circumstances& circumstances_;
  const TimeContext& said_;
  const Policy& policy_;
  /// The place that the first of these facts will have.
  std::size_t first_;
  std::vector<Found> found_;
};

}  // namespace

std::vector<Found> facts_in(const Prose& prose, History& history,
                            const Circumstances& circumstances) {
  return MessageReading(prose, history, circumstances).run();
}

}  // namespace nowline::discourse
