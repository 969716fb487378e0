#include "store/libpq.hpp"

#include <dlfcn.h>

#include "nowline/error.hpp"

namespace nowline::store {

const Libpq& libpq() {
  static const Libpq loaded = [] {
#ifdef NOWLINE_STATIC
#define NOWLINE_FIND(name) &::name,
#else
    void* library = dlopen("libpq.so.5", RTLD_NOW);
    if (library == nullptr || dlsym(library, "PQpipelineSync") == nullptr) {
      throw Error(ErrorCode::store_failed,
                  "A PostgreSQL store needs libpq 14 or later. On Debian, install libpq5.");
    }
#define NOWLINE_FIND(name) reinterpret_cast<decltype(&::name)>(dlsym(library, #name)),
#endif
    return Libpq{NOWLINE_LIBPQ_FUNCTIONS(NOWLINE_FIND)};
  }();
  return loaded;
}

}  // namespace nowline::store
