function(nowline_warnings target)
  # Designated initialisers that leave fields at their defaults are the house style.
  # GCC 12 reports sound uses of std::optional as uninitialised.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>
    $<$<BOOL:${NOWLINE_WERROR}>:-Werror>)
endfunction()

# Compiles data/<path> into a target. "zones/abbreviations.txt" becomes the string_view
# nowline::data::zones_abbreviations in "data/zones_abbreviations.hpp".
function(nowline_embed target path)
  set(file ${PROJECT_SOURCE_DIR}/data/${path})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} content)
  cmake_path(REMOVE_EXTENSION path OUTPUT_VARIABLE stem)
  string(MAKE_C_IDENTIFIER ${stem} name)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.hpp.in embedded/data/${name}.hpp @ONLY)
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# One folder of src/ as the static library nowline_<name>. USES names the layers below it.
function(nowline_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES;PUBLIC;PRIVATE;DATA")
  set(target nowline_${name})
  list(TRANSFORM layer_USES PREPEND nowline_)
  foreach(lower ${layer_USES})
    if(NOT TARGET ${lower})
      message(FATAL_ERROR "${target} may not use ${lower}, which is not below it")
    endif()
  endforeach()

  add_library(${target} STATIC ${layer_SOURCES})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PUBLIC ${layer_USES} ${layer_PUBLIC} PRIVATE fmt::fmt ${layer_PRIVATE})
  nowline_warnings(${target})
  foreach(path ${layer_DATA})
    nowline_embed(${target} ${path})
  endforeach()
endfunction()

# Installs a binding's module with the libraries that it loads, but for those that every system has.
function(nowline_install_module target folder)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH $ORIGIN)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  nowline_warnings(${target})
  install(TARGETS ${target}
    RUNTIME_DEPENDENCIES PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|gcc_s|stdc..|crypto|sqlite3)[.])"
    LIBRARY DESTINATION ${folder} COMPONENT ${target})
  # Neither a wheel nor an npm tarball can hold a link, so each library takes its link's name.
  install(CODE "file(GLOB libraries \${CMAKE_INSTALL_PREFIX}/${folder}/lib*)" CODE [[
    foreach(library ${libraries})
      if(IS_SYMLINK ${library})
        file(REAL_PATH ${library} real)
        file(RENAME ${real} ${library})
      endif()
    endforeach()]] COMPONENT ${target})
endfunction()
