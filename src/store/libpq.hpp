#pragma once

#include <dlfcn.h>
#include <libpq-fe.h>

#include "nowline/error.hpp"

namespace nowline::store {

/// libpq brings twenty more libraries with it, and linking them would double the time that every
/// command takes to start. So it is loaded only when a store needs it.
struct Libpq {
  static void* open() {
    void* opened = dlopen("libpq.so.5", RTLD_NOW);
    if (opened == nullptr || dlsym(opened, "PQpipelineSync") == nullptr) {
      throw Error(ErrorCode::store_failed,
                  "A PostgreSQL store needs libpq 14 or later. On Debian, install libpq5.");
    }
    return opened;
  }

  void* library = open();

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define NOWLINE_FUNCTION(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(dlsym(library, #name))
  // NOLINTEND(bugprone-macro-parentheses)
  NOWLINE_FUNCTION(PQbackendPID);
  NOWLINE_FUNCTION(PQclear);
  NOWLINE_FUNCTION(PQconnectdbParams);
  NOWLINE_FUNCTION(PQconninfoFree);
  NOWLINE_FUNCTION(PQconninfoParse);
  NOWLINE_FUNCTION(PQconsumeInput);
  NOWLINE_FUNCTION(PQenterPipelineMode);
  NOWLINE_FUNCTION(PQerrorMessage);
  NOWLINE_FUNCTION(PQfinish);
  NOWLINE_FUNCTION(PQflush);
  NOWLINE_FUNCTION(PQgetResult);
  NOWLINE_FUNCTION(PQgetlength);
  NOWLINE_FUNCTION(PQgetvalue);
  NOWLINE_FUNCTION(PQisBusy);
  NOWLINE_FUNCTION(PQntuples);
  NOWLINE_FUNCTION(PQpipelineSync);
  NOWLINE_FUNCTION(PQresultErrorField);
  NOWLINE_FUNCTION(PQresultStatus);
  NOWLINE_FUNCTION(PQsendPrepare);
  NOWLINE_FUNCTION(PQsendQueryParams);
  NOWLINE_FUNCTION(PQsendQueryPrepared);
  NOWLINE_FUNCTION(PQsetNoticeProcessor);
  NOWLINE_FUNCTION(PQsetnonblocking);
  NOWLINE_FUNCTION(PQsocket);
  NOWLINE_FUNCTION(PQstatus);
#undef NOWLINE_FUNCTION
};

inline const Libpq& libpq() {
  static const Libpq loaded;
  return loaded;
}

}  // namespace nowline::store
