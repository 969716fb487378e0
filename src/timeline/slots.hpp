#pragma once

#include <vector>

#include "timeline/hours.hpp"
#include "timeline/records.hpp"

namespace nowline::timeline {

/// What the results of this turn show to be taken or free, for one booking.
class Slots {
 public:
  /// All must outlive it. `booking` has no fields if the slot is only suggested. With
  /// `seeks_vacancy`, a list that does not say what it holds is one of things in the way.
  Slots(const Records& records, const Hours& hours, const Arguments& booking, const Zone& zone,
        bool seeks_vacancy)
      : records_(records),
        hours_(hours),
        booking_(booking),
        zone_(zone),
        seeks_vacancy_(seeks_vacancy) {}

  /// Null unless something surely stands in the way.
  const Record* clash(const Stretch& slot) const;

  /// The stretches of a day that are surely free. Only a whole list proves one.
  std::vector<Stretch> gaps(Date day) const;

  /// The openings that were listed together with the one that begins then. It comes first.
  std::vector<const Record*> openings_beside(Instant chosen) const;

  /// All that may stand in the way, a booking that may have failed included.
  std::vector<Stretch> obstacles() const;

 private:
  bool is_of_another(const Fields& fields) const;
  bool is_listed_apart(const Source& source, const Record& record) const;
  bool has_opening_at(const Source& source, Instant at) const;
  std::optional<Stretch> covered_by(const Source& source, Date day) const;

  const Records& records_;
  const Hours& hours_;
  const Arguments& booking_;
  const Zone& zone_;
  bool seeks_vacancy_;
};

}  // namespace nowline::timeline
