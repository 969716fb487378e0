# Every file of the inspector is compiled in, and listed for inspector.cpp.
file(GLOB inspector_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/data ${PROJECT_SOURCE_DIR}/data/inspector/*)
set(includes "")
set(entries "")
foreach(path ${inspector_files})
  string(MAKE_C_IDENTIFIER ${path} name)
  cmake_path(GET path FILENAME file)
  string(APPEND includes "#include \"data/${name}.hpp\"\n")
  string(APPEND entries "{\"/${file}\", ${name}},")
endforeach()
file(CONFIGURE OUTPUT embedded/data/inspector.hpp @ONLY CONTENT [[
#pragma once
#include <map>
@includes@
namespace nowline::data {
inline std::map<std::string_view, std::string_view> inspector_files() { return {@entries@}; }
}
]])

nowline_layer(server
  SOURCES
    address.cpp admission.cpp api.cpp aws_signature.cpp cors.cpp exchange.cpp gateway.cpp inspector.cpp log.cpp metrics.cpp proxy.cpp quotas.cpp report.cpp
    scripted_model.cpp server.cpp session.cpp span.cpp span_exporter.cpp tokens.cpp tracing.cpp upstreams.cpp
  USES adapters net
  PRIVATE OpenSSL::Crypto spdlog::spdlog
  DATA ${inspector_files})
