#pragma once

#include "ops/service.hpp"

namespace nowline::ops {

/// Asks the configured endpoint, a batch at a time. Throws Error.
std::vector<retrieval::Vector> embed(const Service& service,
                                     const std::vector<std::string_view>& texts);

/// A search with the collection's own formula, and with the question's vector if the collection's
/// came from the configured endpoint.
retrieval::Search usual_search(Service& service, std::string_view collection,
                               retrieval::Question question, bool with_vector = true);

}  // namespace nowline::ops
