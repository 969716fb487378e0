#include "discourse/links.hpp"

#include "language/grammar/refusals.hpp"
#include "text/text.hpp"

namespace nowline::discourse {
namespace {

using language::Unit;
namespace node = language::node;

// "By Friday" is about Friday.
Reading anchor_in(const Fact& fact, const Zone& zone) {
  const Reading& reading = fact.reading.value();
  const auto& [start, end] = reading.range;
  if (!start || !end || (fact.used("deadline") && reading.grain >= Grain::day)) {
    return language::Extent::of(end.value_or(start.value_or(Date()))).reading(zone);
  }
  return fact.used("deadline") && reading.instants.until
             ? language::Extent::of_instant(*reading.instants.until, Unit::minute, zone)
                   .reading(zone)
             : reading;
}

// "A week from Saturday" counts from the coming one, whatever the tense.
bool is_weeks_from_weekday(const Use& use) {
  const language::Phrase& phrase = use.time.phrase;
  const auto* shift = phrase.tree->get<node::Shift>(core_of(phrase));
  return shift != nullptr && shift->direction > 0 && shift->base != language::NodeId::none &&
         phrase.tree->shape(shift->base).cycle == Unit::week && use.time.inner.has(Cue::source);
}

class Linking {
 public:
  Linking(const Sources& sources, const Circumstances& circumstances)
      : sources_(sources),
        prose_(sources.prose),
        found_(sources.found),
        history_(sources.history),
        circumstances_(circumstances),
        said_(circumstances.said),
        policy_(circumstances.policy) {}

  void run(std::size_t index, const Use& use, const Leaning& leaning) {
    Found& own = found_[index];
    Footing& footing = own.fact.footing;
    const bool is_decided = policy_.prefer != Prefer::none || policy_.strict ||
                            (circumstances_.is_cautious &&
                             (leaning.strength < Strength::firm || own.form == Form::clock));
    const bool takes_direction =
        has_cycle(own.form) || own.form == Form::festival ||
        (own.form == Form::deictic && (use.clause.mood != Mood::fragment || use.is_elliptical() ||
                                       leaning.direction == Prefer::past)) ||
        own.form == Form::clock;
    if (!is_decided && takes_direction) {
      footing.direction = leaning.direction;
      footing.strength = leaning.strength;
      // A mere wish, as in "I need a chart of October 28", is too little to choose a year by.
      const bool is_plain = use.clause.mood == Mood::statement ||
                            use.clause.has_any({Cue::when, Cue::place, Cue::plans, Cue::moves});
      if (own.form >= Form::yearless_date && own.form <= Form::yearless_period &&
          leaning.direction == Prefer::future && leaning.strength == Strength::fair && !is_plain) {
        footing.strength = Strength::weak;
      }
      if (is_weeks_from_weekday(use)) {
        footing.direction = Prefer::future;
      }
    }
    if (own.time->phrase.needs_neighbours && index > 0 && found_[index - 1].fact.footing.earlier &&
        use.sentence.holds(found_[index - 1].time->word)) {
      footing.link = Link::unknown;  // It shares a year that its neighbour took from elsewhere.
    } else if (own.form == Form::clock) {
      link_clock(index, use, leaning);
    } else if (own.form == Form::dependent) {
      link_dependent(index, use, leaning);
    } else if (const Link movement = own.form == Form::length ? use.movement() : Link::none;
               movement != Link::none) {
      const Source source = sources_.of(index, true);
      link_to_end(own.fact, movement, is_of_something_else(use, source) ? Source() : source, use);
    } else if (has_cycle(own.form)) {
      link_in_cycle(index, use, leaning);
    } else if (may_be_a_stay(use)) {
      footing.link = Link::stay;
    } else if (own.form == Form::deictic && leaves_today_out(use)) {
      footing.link = Link::before_today;
    } else if (own.form == Form::offset || own.form == Form::deictic) {
      link_to_start(index, use);
      if (footing.link == Link::none) {
        link_same_time(index, use);
      }
    }
  }

 private:
  void link(Fact& fact, Link link, const Source& source) const {
    fact.footing.link = source.fact != nullptr ? link : Link::unknown;
    if (source.fact != nullptr) {
      fact.footing.earlier = anchor_in(*source.fact, said_.zone());
      fact.source = source.place;
    }
  }

  // "Check out a day later" moves one end of a stay.
  void link_to_end(Fact& fact, Link how, const Source& source, const Use& use) const {
    // "No, three days later" may count from before the last move.
    const bool corrects = source.fact != nullptr && source.distance > 0 &&
                          source.fact->footing.earlier && prose_.word(0).is(Cue::denies);
    link(fact, how, corrects ? Source() : source);
    std::optional<Reading>& earlier = fact.footing.earlier;
    const bool is_last =
        use.extends() || (use.clause.has(Cue::onward) && !use.clause.has(Cue::begins) &&
                          (!use.clause.has(Cue::moves) || use.clause.has(Cue::present)));
    if (earlier && earlier->grain == Grain::day && (is_last || use.clause.has(Cue::begins))) {
      earlier = language::Extent::of(
                    (is_last ? earlier->range.end : earlier->range.start).value_or(Date()))
                    .reading(said_.zone());
    }
  }

  // "Move my haircut", after talk of the dentist.
  bool is_of_something_else(const Use& use, const Source& source) {
    if (source.fact == nullptr || source.distance == 0 || use.clause.has(Cue::pronoun) ||
        use.clause.content == 0 || history_.is_answering()) {
      return false;
    }
    bool names_something = false;
    constexpr std::size_t most_words = 24;
    for (std::size_t index = use.clause.first;
         index < std::min(use.clause.end, use.clause.first + most_words); ++index) {
      const Prose::Word& word = prose_.word(index);
      const bool is_noun = use.clause.syntax.is_head_final ||
                           prose_.word(index - 1).is(Cue::determiner) ||
                           prose_.word(index - 2).is(Cue::determiner);
      if (is_noun && word.is_content()) {
        if (history_.dates(text::lower(prose_.text_of(word.bytes)),
                           source.fact->reading.value().range)) {
          return false;
        }
        // "The appointment" may be the one under discussion, by another name.
        names_something = names_something || !prose_.word(index - 1).is(Cue::determiner) ||
                          prose_.word(index - 1).is_any({Cue::indefinite, Cue::personal});
      }
    }
    return names_something;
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
    const Source source = sources_.of(index, true);
    const bool is_beside = source.fact != nullptr && source.distance == 0;
    // "The day before my flight, at 9am" is on a day that we may not know.
    const auto is_undated_day = [&](const Found& other) {
      return other.form == Form::dependent && !other.fact.reading &&
             other.time->phrase.shape().is_day() && use.sentence.holds(other.time->word);
    };
    if (!is_beside && sources_.beside(index, true, is_undated_day).fact != nullptr) {
      fact.footing.link = Link::unknown;
      return;
    }
    const bool follows_up = use.clause.has(Cue::moves) || use.is_elliptical() || leaning.acts ||
                            (source.distance > 0 && history_.is_answering());
    if (is_beside || (faces(source, leaning) && follows_up)) {
      // A reminder "at 9" may be for the day under discussion, or for the next 9 o'clock.
      const bool is_one_day = anchor_in(*source.fact, said_.zone()).range.is_one_day();
      const bool is_own_alarm = !is_beside && use.clause.has(Cue::alerts) &&
                                !source.fact->is_accepted &&
                                source.fact->reading.value().range.start > said_.today() + 1;
      link(fact, Link::counts_from,
           is_one_day && !is_own_alarm && !is_of_something_else(use, source) ? source : Source());
    } else if (source.is_unsure || use.clause.has(Cue::moves)) {
      fact.footing.link = Link::unknown;
    }
  }

  // Whether the event of "an hour before the meeting" or 会议前一小时 is what the earlier time is
  // of.
  bool is_dated_by(const Use& use, const Source& source) {
    const Prose::Word* event = use.event();
    if (event == nullptr || event->is_any({Cue::begins, Cue::embeds})) {
      return event != nullptr;
    }
    const std::string name = text::lower(prose_.text_of(event->bytes));
    return (source.distance == 0 && source.fact->clause.find(name) != std::string::npos &&
            !use.clause.holds(sources_.found_at(source).time->word)) ||
           history_.dates(name, source.fact->reading.value().range);
  }

  void link_dependent(std::size_t index, const Use& use, const Leaning& leaning) {
    Fact& fact = found_[index].fact;
    const Source source = sources_.of(index);
    const language::Phrase& phrase = use.time.phrase;
    const auto* refusal = phrase.tree->get<node::Refusal>(core_of(phrase));
    if (refusal != nullptr && refusal->reason == language::refusals::unknown_event &&
        (source.fact == nullptr || !is_dated_by(use, source))) {
      return;
    }
    // 之后那个月 is not 那个月.
    if (const auto* period =
            refusal != nullptr ? phrase.tree->get<node::Relative>(refusal->from_earlier) : nullptr;
        period != nullptr && period->offset == 0 && use.clause.syntax.is_head_final &&
        use.lead.has_any({Cue::refers, Cue::begins, Cue::onward}) && !use.lead.has(Cue::plain)) {
      return;
    }
    const auto* assumed = phrase.tree->get<node::Assumed>(core_of(phrase));
    const auto* shift = assumed != nullptr ? phrase.tree->get<node::Shift>(assumed->base) : nullptr;
    // With nothing to count from, "the previous quarter" and "call me an hour later" count from
    // now.
    const bool may_count_from_now =
        assumed != nullptr && !use.clause.has(Cue::moves) &&
        (shift == nullptr ? leaning.acts || use.clause.mood != Mood::statement
                          : shift->direction > 0 && use.clause.has(Cue::alerts));
    if (source.fact != nullptr || source.is_unsure || !may_count_from_now) {
      link_to_end(fact, Link::counts_from, source, use);
    }
  }

  void link_in_cycle(std::size_t index, const Use& use, const Leaning& leaning) {
    const Form form = found_[index].form;
    const bool goes_on = use.clause.has(Cue::onward) && !use.clause.has(Cue::begins) &&
                         leaning.direction != Prefer::past;
    // "Last week (Monday to Friday)".
    const bool narrows = prose_.word(use.time.word - 1).mark == '(' &&
                         prose_.word(use.time.word - 2).kind == Prose::Word::Kind::time;
    // "Why was Monday so low?", of the week that was reported.
    const Fact* talked_of = form == Form::weekday && leaning.direction == Prefer::past &&
                                    use.sentence.is_question && !use.clause.has(Cue::personal)
                                ? sources_.of(index).fact
                                : nullptr;
    const bool looks_closer = talked_of != nullptr &&
                              talked_of->reading.value().grain == Grain::week &&
                              talked_of->reading->range.end < said_.today();
    const bool follows_up =
        goes_on || narrows || looks_closer || use.clause.has(Cue::moves) || use.is_elliptical();
    if (policy_.prefer != Prefer::none || policy_.strict ||
        use.time.phrase.as<node::Open>() != nullptr || use.sentence.has(Cue::counts) ||
        (!follows_up && (form == Form::weekday || use.clause.has(Cue::alerts))) ||
        use.is_replaced()) {
      return;
    }
    Source source = sources_.of(index);
    // "Out on 3 July and back on the 11th" is as unsure as its first day.
    const auto is_unsure_date = [](const Found& other) {
      return other.form == Form::yearless_date && !other.fact.candidates.empty();
    };
    if (form == Form::day_of_month && source.fact == nullptr &&
        sources_.beside(index, false, is_unsure_date).fact != nullptr) {
      found_[index].fact.footing.link = Link::unknown;
      return;
    }
    // "We have a few left in July. Which day?" "The 19th."
    if (source.fact == nullptr && !source.is_unsure && form == Form::day_of_month &&
        use.is_elliptical()) {
      if (const auto month = history_.month_in_passing()) {
        source = {&history_.facts()[*month], *month, false, 1};
      }
    }
    if ((!faces(source, leaning) && !(narrows && source.fact != nullptr)) ||
        source.distance > (follows_up ? 4U : 2U) ||
        (form == Form::weekday && is_of_something_else(use, source))) {
      return;
    }
    const Reading earlier = anchor_in(*source.fact, said_.zone());
    const int days = earlier.range.end.value_or(Date()) - earlier.range.start.value_or(Date());
    // "We deliver Monday to Saturday" is of any week, though part of this one has passed.
    if (form == Form::weekday && source.fact->footing.direction == Prefer::future &&
        earlier.range.start < said_.today() && days > 0) {
      return;
    }
    const bool is_today = earlier.range == DateRange{said_.today(), said_.today()};
    const int longest = form == Form::weekday ? 6 : (form == Form::day_of_month ? 30 : 365);
    const bool is_ahead = earlier.range.start >= said_.today();
    // "In 1815 he lost, on June 18", but not "We met in 2019. I leave on June 18".
    const bool shares_year = follows_up || form == Form::day_of_month ||
                             ((!source.fact->relative || source.fact->footing.earlier) &&
                              leaning.direction != Prefer::future);
    // The kick-off of the 2028 budget is not in 2028.
    const bool is_only_named =
        earlier.grain >= Grain::year && source.distance > 0 && is_ahead && history_.is_answering();
    if (days > longest || is_today || !shares_year || is_only_named) {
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
    const bool is_moved =
        phrase.as<node::Shift>() != nullptr && phrase.as<node::Shift>()->direction > 0 &&
        use.clause.syntax.is_head_final &&
        (use.clause.has_any({Cue::moves, Cue::onward}) ||
         (prose_.word(use.time.word - 1).is_content() && use.clause.has(Cue::plans)) ||
         (use.is_elliptical() && history_.is_answering()));
    // "And the next month?"
    const auto* period = phrase.as<node::Relative>();
    const bool steps_on = period != nullptr && use.is_elliptical() &&
                          (use.time.opening.has(Cue::refers) ||
                           (period->offset > 0 && use.time.opening.has(Cue::determiner)));
    if (!says_same && !is_moved && !steps_on) {
      return;
    }
    const Source source = sources_.of(index);
    if (source.fact == nullptr && !(says_same && source.is_unsure)) {
      return;
    }
    const bool has_clock =
        source.fact != nullptr && source.fact->reading.value().kind == Kind::instant;
    link(found_[index].fact,
         is_moved && !says_same && !use.lead.has(Cue::refers) ? Link::near : Link::same_time,
         has_clock || time == nullptr ? source : Source());
  }

  // "It is dated July 15 and due in 30 days" may count from either day.
  void link_to_start(std::size_t index, const Use& use) {
    const Source source = sources_.beside(index, false, [this](const Found& other) {
      return other.fact.reading && other.form != Form::offset &&
             other.fact.role != Role::standing && other.fact.reading->range.is_one_day() &&
             (can_anchor(other.fact) || other.form == Form::yearless_date) &&
             other.fact.reading->range.start != said_.today();
    });
    if (source.fact == nullptr || !use.sentence.holds(sources_.found_at(source).time->word)) {
      return;
    }
    const Fact& earlier = *source.fact;
    Fact& fact = found_[index].fact;
    if (found_[index].form == Form::offset) {
      link(fact, Link::near, source);

    } else if (use.clause.has(Cue::said) &&
               use.clause.holds(sources_.found_at(source).time->word) &&
               use.clause.syntax.is_tenseless &&
               earlier.reading.value().range.end < said_.today()) {
      fact.footing.link = Link::unknown;  // 他上周五说下周一 keeps the speaker's own "next".
    }
  }

  // "It will be five days from the 6th", of a room.
  bool may_be_a_stay(const Use& use) {
    const language::Phrase& phrase = use.time.phrase;
    const auto* shift = phrase.as<node::Shift>();
    return shift != nullptr && shift->base != language::NodeId::none &&
           shift->amount.is_exactly_in(Unit::day) && phrase.tree->shape(shift->base).picked &&
           use.time.inner.has(Cue::source) && !use.sentence.is_question &&
           (use.clause.has_any({Cue::plans, Cue::indefinite}) || history_.is_answering());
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

  const Sources& sources_;
  const Prose& prose_;
  std::vector<Found>& found_;
  History& history_;
  const Circumstances& circumstances_;
  const TimeContext& said_;
  const Policy& policy_;
};

}  // namespace

void find_footing(const Sources& sources, std::size_t index, const Use& use, const Leaning& leaning,
                  const Circumstances& circumstances) {
  Linking(sources, circumstances).run(index, use, leaning);
}

}  // namespace nowline::discourse
