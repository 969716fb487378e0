#include "discourse/form.hpp"

namespace nowline::discourse {
namespace {

using namespace language;

bool spells_its_dates(const Tree& tree, NodeId id) {
  const auto spells = [&tree](NodeId part) { return spells_its_dates(tree, part); };
  if (const auto* numbered = tree.get<node::Numbered>(id)) {
    const bool is_named =
        numbered->unit == Unit::month ||
        (numbered->unit == Unit::day && tree.shape(numbered->parent).unit == Unit::month);
    return is_named && numbered->index > 0 && spells(numbered->parent);
  }
  if (const auto* within = tree.get<node::Within>(id)) {
    return spells(within->pattern) && spells(within->container);
  }
  if (const auto* range = tree.get<node::Between>(id)) {
    return spells(range->first) && spells(range->last);
  }
  if (const auto* timed = tree.get<node::Timed>(id)) {
    return spells(timed->day);
  }
  if (const auto* day = tree.get<node::OnWeekday>(id)) {
    return spells(day->day);
  }
  if (const auto* part = tree.get<node::Part>(id)) {
    return spells(part->parent);
  }
  if (const auto* year = tree.get<node::Year>(id)) {
    return year->unit != Unit::fiscal_year;
  }
  return tree.get<node::Unstated>(id) != nullptr || tree.get<node::Season>(id) != nullptr;
}

Form form_of_undated(const Evaluation& alone) {
  if (alone.compared) {
    return Form::comparison;
  }
  if (alone.resolution.kind == Kind::duration) {
    return Form::length;
  }
  return alone.resolution.kind == Kind::recurrence ? Form::recurrence : Form::refused;
}

}  // namespace

NodeId core_of(const Phrase& phrase) {
  const Tree& tree = *phrase.tree;
  NodeId id = phrase.root;
  for (;;) {
    if (const auto* timed = tree.get<node::Timed>(id)) {
      id = timed->day;
    } else if (const auto* open = tree.get<node::Open>(id)) {
      id = open->base;
    } else if (const auto* either = tree.get<node::Either>(id)) {
      id = either->likelier;
    } else {
      return id;
    }
  }
}

const TimeOfDay* time_of(const Phrase& phrase) {
  const auto* timed = phrase.as<node::Timed>();
  return timed != nullptr ? &timed->time : nullptr;
}

Form form_of(const Phrase& phrase, const Evaluation& alone) {
  const Tree& tree = *phrase.tree;
  const Resolution& resolution = alone.resolution;
  const NodeId core = core_of(phrase);
  const Shape shape = tree.shape(core);
  if (alone.trace.needs_earlier || alone.trace.has(Convention::implied_anchor)) {
    return Form::dependent;
  }
  if (!resolution.reading && resolution.candidates.empty()) {
    return form_of_undated(alone);
  }
  if (alone.trace.has(Convention::implied_day)) {
    return Form::clock;
  }
  if (const auto* vague = tree.get<node::Vague>(core)) {
    return vague->word == VagueWord::current ? Form::present : Form::vague;
  }
  if (tree.get<node::Now>(core) != nullptr) {
    return Form::present;
  }

  const auto* within = tree.get<node::Within>(core);
  const bool in_named_year =
      within != nullptr && tree.get<node::Year>(within->container) != nullptr;
  if (tree.get<node::Holiday>(in_named_year ? within->pattern : core) != nullptr) {
    return Form::festival;
  }
  if (shape.cycle && !shape.current) {
    if (shape.cycle < Unit::year) {
      return shape.cycle == Unit::week ? Form::weekday : Form::day_of_month;
    }
    const Reading& one = resolution.reading ? *resolution.reading : resolution.candidates.front();
    return one.grain <= Grain::week || (phrase.as<node::Open>() != nullptr && shape.is_day())
               ? Form::yearless_date
               : Form::yearless_period;
  }
  // '26 and "the nineties" depend on now only for their century.
  if (spells_its_dates(tree, core) && !shape.current) {
    return Form::calendar;
  }
  if (!resolution.relative) {
    return Form::computed;
  }
  const auto* shift = tree.get<node::Shift>(core);
  const bool is_offset = shift != nullptr && shift->base == NodeId::none && shift->direction > 0;
  return is_offset ? Form::offset : Form::deictic;
}

}  // namespace nowline::discourse
