# Links the program from the same objects as ever, with every library in it. Those that Debian has
# only as shared ones come from scripts/static_libraries.sh.
list(TRANSFORM core_layers PREPEND nowline_ OUTPUT_VARIABLE layers)
list(APPEND layers nowline_files nowline_net nowline_probe nowline_server nowline_cli)
list(TRANSFORM layers REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE archives)
file(GLOB built ${NOWLINE_STATIC_LIBRARIES}/*.a)

# Debian has cctz only as a shared library. Abseil holds the same code, and has an archive.
foreach(header civil_time time_zone zone_info_source)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/of_abseil/cctz/${header}.h CONTENT [[
#pragma once
#include <absl/time/internal/cctz/include/cctz/@header@.h>
#include <absl/time/internal/cctz/include/cctz/zone_info_source.h>
namespace cctz = absl::time_internal::cctz;
namespace cctz_extension = absl::time_internal::cctz_extension;
]] @ONLY)
endforeach()
target_include_directories(nowline_time SYSTEM BEFORE PRIVATE ${PROJECT_BINARY_DIR}/of_abseil)
target_link_libraries(nowline_time PRIVATE absl_time_zone absl_civil_time)

add_dependencies(nowline ${layers})
target_sources(nowline PRIVATE allocator.cpp $<TARGET_OBJECTS:nowline_static_names> ${PROJECT_SOURCE_DIR}/src/store/libpq.cpp)
target_compile_definitions(nowline PRIVATE NOWLINE_STATIC)
target_include_directories(nowline PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_include_directories(nowline SYSTEM PRIVATE ${PostgreSQL_INCLUDE_DIRS})
target_link_options(nowline PRIVATE -static-pie)
target_link_libraries(nowline PRIVATE -Wl,--start-group ${archives} ${built} ${BOOST_URL_LIBRARY}
  -labsl_time_zone -labsl_civil_time
  -lcsv -lgumbo -lpg_query -lprotobuf-c -lxxhash -lsqlite3 -lssl -lcrypto -lstemmer -lutf8proc -lyaml-cpp -lz -lzstd
  -Wl,--end-group)
