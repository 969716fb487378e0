# Compiles data/zones/tzdata.zi with zic, into the header "data/zone_files.hpp" of a target.
function(nowline_embed_zones target)
  set(source ${PROJECT_SOURCE_DIR}/data/zones/tzdata.zi)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/zoneinfo)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/embedded/data/zone_files.hpp)
  if(NOT ${source} IS_NEWER_THAN ${header} AND NOT ${CMAKE_CURRENT_FUNCTION_LIST_FILE} IS_NEWER_THAN ${header})
    return()
  endif()

  # cctz misreads the short form of the files, before its version 2.4.
  execute_process(COMMAND ${ZIC_PROGRAM} -b fat -d ${folder} ${source} COMMAND_ERROR_IS_FATAL ANY)
  file(STRINGS ${source} zones REGEX "^Z ")
  list(TRANSFORM zones REPLACE "^Z ([^ ]+) .*" "\\1")
  set(begin 0)
  foreach(zone ${zones})
    file(READ ${folder}/${zone} digits HEX)
    file(SIZE ${folder}/${zone} size)
    string(REGEX REPLACE ".." "\\\\x\\0" escaped ${digits})
    string(APPEND bytes "\"${escaped}\"\n")
    string(APPEND files "{\"${zone}\", ${begin}, ${size}},\n")
    math(EXPR begin "${begin} + ${size}")
  endforeach()
  file(WRITE ${header} "// Generated from data/zones/tzdata.zi.
#pragma once
#include <string_view>
namespace nowline::data {
struct ZoneFile { std::string_view name; std::size_t begin; std::size_t size; };
inline constexpr ZoneFile zone_files[] = {${files}};
inline constexpr std::string_view zone_bytes(${bytes}, ${begin});
}
")
endfunction()
