#pragma once

#include <libpq-fe.h>

// clang-format off
#define NOWLINE_LIBPQ_FUNCTIONS(X) \
  X(PQbackendPID) X(PQclear) X(PQconnectdbParams) X(PQconninfoFree) X(PQconninfoParse) \
  X(PQconsumeInput) X(PQenterPipelineMode) X(PQerrorMessage) X(PQfinish) X(PQflush) \
  X(PQgetResult) X(PQgetlength) X(PQgetvalue) X(PQisBusy) X(PQntuples) X(PQpipelineSync) \
  X(PQresultErrorField) X(PQresultStatus) X(PQsendPrepare) X(PQsendQueryParams) \
  X(PQsendQueryPrepared) X(PQsetNoticeProcessor) X(PQsetnonblocking) X(PQsocket) X(PQstatus)
// clang-format on

namespace nowline::store {

/// libpq brings twenty more libraries with it, and linking them would double the time that every
/// command takes to start. So it is loaded only when a store needs it.
struct Libpq {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name being declared.
#define NOWLINE_DECLARE(name) decltype(&::name) name;
  NOWLINE_LIBPQ_FUNCTIONS(NOWLINE_DECLARE)
#undef NOWLINE_DECLARE
};

/// Throws Error if it is not installed.
const Libpq& libpq();

}  // namespace nowline::store
