#include <nss.h>

namespace {

// A static glibc would load the machine's own modules for names, which were built for another.
// These two are part of it.
[[maybe_unused]] const bool uses_own_modules = __nss_configure_lookup("hosts", "files dns") == 0 &&
                                               __nss_configure_lookup("passwd", "files") == 0 &&
                                               __nss_configure_lookup("services", "files") == 0;

}  // namespace
