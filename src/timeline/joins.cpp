#include "timeline/joins.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace nowline::timeline {

void join_days_and_clocks(std::vector<Value>& values) {
  const auto is_day = [](const Value& value) {
    return value.days && value.days->is_one_day() && !value.clock &&
           value.form == Value::Form::field;
  };
  std::vector<Value> joined;
  for (Value& clock : values) {
    if (clock.days || !clock.clock) {
      continue;
    }
    const auto is_beside = [&](const Value& day) {
      return day.parent == clock.parent && (is_day(day) || day.clock_place);
    };
    auto day = std::ranges::find_if(
        values, [&](const Value& one) { return is_beside(one) && one.key.stem == clock.key.stem; });
    // One date serves both start_time and end_time.
    if (day == values.end() && std::ranges::count_if(values, is_beside) == 1) {
      day = std::ranges::find_if(values, is_beside);
    }
    if (day != values.end()) {
      Value both = clock;
      both.clock_place = std::exchange(both.place, day->place);
      both.days = day->days;
      both.key.all.add(day->end == Value::End::neither ? day->key.all : Names());
      day->clock_place = clock.place;
      clock.clock.reset();
      joined.push_back(std::move(both));
    }
  }
  std::erase_if(values, [](const Value& value) {
    return !value.clock && (value.clock_place || (!value.days && !value.is_impossible));
  });
  std::ranges::move(joined, std::back_inserter(values));
  std::ranges::stable_sort(values, {}, [](const Value& value) { return value.place.bytes.begin; });
}

void join_ends(std::vector<Value>& values, Names tool) {
  // A tool that moves something from one time to another gives no range.
  const bool may_move = tool.has_any({Name::moves, Name::converts});
  for (std::size_t last = 0; last < values.size(); ++last) {
    for (std::size_t first = 0; first < values.size() && values[last].end == Value::End::end;
         ++first) {
      if (values[first].end == Value::End::start && !values[first].partner &&
          !values[last].partner && !(may_move && values[last].key.all.has(Name::toward)) &&
          values[first].parent == values[last].parent &&
          values[first].key.all.has(Name::stay) == values[last].key.all.has(Name::stay)) {
        values[first].partner = last;
        values[last].partner = first;
      }
    }
  }
}

}  // namespace nowline::timeline
