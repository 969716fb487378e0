#pragma once

#include <optional>

#include "language/language.hpp"
#include "ops/service.hpp"

namespace nowline::ops {

/// The first day of a validity, or the last if `is_end`. It has a clock time too unless it falls at
/// midnight in this zone, which need not be the collection's.
std::string validity_edge(Instant edge, const Zone& zone, bool is_end);

/// A passage's dates as a model is shown them.
Json dates_for_model(const retrieval::Dates& dates, const Zone& zone);

/// Routes, searches under the context's as-of, and quotes the relevant hits with their dates.
conversation::Passages passages_for(Service& service, std::string_view collection,
                                    std::string_view question, std::optional<Date> knowledge_cutoff,
                                    const TimeContext& context, const Policy& policy);

}  // namespace nowline::ops
