#pragma once

#include "discourse/history.hpp"

namespace nowline::discourse {

/// What later messages, and the check, need to know of a message besides its facts.
History::Said summary_of(const Prose& prose, Speaker speaker);

}  // namespace nowline::discourse
