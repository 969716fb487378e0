#include "discourse/message.hpp"

#include <algorithm>

#include "discourse/anchored.hpp"
#include "discourse/footing.hpp"
#include "discourse/links.hpp"
#include "discourse/need.hpp"
#include "discourse/stance.hpp"
#include "text/text.hpp"

namespace nowline::discourse {
namespace {

using language::Unit;
namespace node = language::node;

class MessageReading {
 public:
  MessageReading(const Prose& prose, History& history, const Circumstances& circumstances)
      : prose_(prose),
        history_(history),
        circumstances_(circumstances),
        said_(circumstances.said),
        policy_(circumstances.policy) {}

  std::vector<Found> run() {
    if (prose_.times.empty()) {
      return {};
    }
    const std::vector<Framing> frames = frames_of(prose_, said_, policy_, circumstances_.speaker);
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
    add_stances(prose_, found_, history_, circumstances_);
    return std::move(found_);
  }

 private:
  Leaning leaning_of(const Use& use, const Framing& framing, Form form) {
    Leaning leaning = discourse::leaning_of(use);
    // A new question has a tense of its own, or none.
    const bool is_open = !leaning ? use.clause.tense != Tense::past &&
                                        (use.is_elliptical() || use.clause.mood == Mood::wish ||
                                         history_.is_answering())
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
      return use.clause.has_any(arranging) &&
             use.lead.has_any({Cue::toward, Cue::plans, Cue::moves});
    }
    const std::string_view text = prose_.text_of(phrase.bytes);
    const bool has_digits = text.find_first_of("0123456789") != std::string_view::npos;
    if (!phrase.shape().cycle || !use.stands_free() ||
        (!use.is_placed() &&
         !(has_digits && text.find_first_of("/.-") == std::string_view::npos && text.size() > 2))) {
      return false;
    }
    const Leaning leaning = leaning_of(use, framing, Form::weekday);
    return (leaning.acts || leaning.strength >= Strength::fair || history_.is_answering()) &&
           (has_digits ||
            (use.clause.has_any({Cue::plans, Cue::begins, Cue::onward, Cue::moves}) &&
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
        (use.clause.has(Cue::birth) && !use.clause.has_any(arranging) && use.clause.content <= 2 &&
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
    Source source = sources_.beside(index, true, is_window);
    source = source.fact != nullptr ? source : sources_.of(index);
    if (source.fact == nullptr) {
      return;
    }
    language::Evaluation base{*source.fact, extent_of(source.fact->reading.value())};
    if (source.distance == 0) {
      const Found& other = sources_.found_at(source);
      base = settle(other.time->phrase, other.fact.footing, said_, policy_);
    }
    language::compare(word, base, said_, policy_);
    if (source.distance == 0) {
      std::ranges::copy(base.resolution.comparisons,
                        std::back_inserter(sources_.found_at(source).fact.comparisons));
    }
    found_[index].fact.source = source.place;
  }

  // "Every Monday, remind me at 9am, starting in May" is one rule.
  language::Evaluation read_recurrence(std::size_t index, const Use& use) {
    language::Phrase phrase = use.time.phrase;
    Fact& fact = found_[index].fact;
    language::Bearing bearing;
    bool is_limited = use.sentence.has(Cue::except);
    bool has_length = false;
    std::optional<Date> last;
    for (std::size_t other = index - std::min(index, reach_in_mentions);
         other < std::min(found_.size(), index + reach_in_mentions); ++other) {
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
        last = one.fact.reading->range.is_one_day() || one.time->phrase.as<node::Open>() != nullptr
                   ? last
                   : one.fact.reading->range.end;
        fact.needs_neighbours = true;
      } else if (one.fact.reading &&
                 (one.fact.used("deadline") || !one.fact.reading->range.start)) {
        last = one.fact.reading->range.end;
      } else if (one.form == Form::length) {
        has_length = true;
      } else if (one.form != Form::recurrence) {
        is_limited = true;
      }
    }
    const TimeContext written(fact.footing.written_at.value_or(said_.as_of()), said_.zone());
    language::Evaluation evaluation =
        language::evaluate(*phrase.tree, phrase.root, written, policy_, bearing);
    if (is_limited || fact.footing.link == Link::unknown) {
      evaluation.resolution.schedule.reset();
    }
    if (auto& schedule = evaluation.resolution.schedule) {
      // "For 2 weeks" may end it, or say how long each one lasts.
      schedule->next.resize(
          std::min<std::size_t>(schedule->next.size(), has_length ? 2 : schedule->next.size()));
      std::erase_if(schedule->next,
                    [last](const Reading& one) { return last && one.range.start > last; });
      if (last) {
        // RFC 5545 wants a day where the start is one, and else a time in UTC.
        const bool has_hours = schedule->rrule.find("BYHOUR") != std::string::npos;
        const LocalTime end =
            Zone::utc().at(said_.zone().start_of(*last + 1) - std::chrono::seconds(1));
        std::string until = has_hours ? end.date.iso() + 'T' + end.clock() + 'Z' : last->iso();
        std::erase_if(until, [](char mark) { return mark == '-' || mark == ':'; });
        schedule->rrule += ";UNTIL=" + until;
        fact.needs_neighbours = true;
      }
    }
    return evaluation;
  }

  // The clock time of a recurrence is on no one day.
  bool is_of_recurrence(std::size_t index, const Use& use) const {
    const auto repeats = [&use](const Found& other) {
      return other.form == Form::recurrence && use.sentence.holds(other.time->word);
    };
    return found_[index].form == Form::clock &&
           sources_.beside(index, true, repeats).fact != nullptr;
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
      find_footing(sources_, index, use, leaning, circumstances_);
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
    fact.is_of_speaker = use.clause.has(Cue::personal) && use.clause.content == 0;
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
        fact.source >= history_.facts().size()};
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
  std::vector<Found> found_;
  Sources sources_{prose_, found_, history_};
};

}  // namespace

std::vector<Found> facts_in(const Prose& prose, History& history,
                            const Circumstances& circumstances) {
  return MessageReading(prose, history, circumstances).run();
}

}  // namespace nowline::discourse
