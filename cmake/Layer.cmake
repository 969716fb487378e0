function(nowline_warnings target)
  # Designated initialisers that leave fields at their defaults are the house style.
  # GCC 12 reports sound uses of std::optional as uninitialised, and takes the files of a unity
  # build for headers.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-subobject-linkage>)
  # Later ones suspect any reference from a function that was given a temporary.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    target_compile_options(${target} PRIVATE -Wno-dangling-reference)
  endif()
  # A compiler that we have not tried may have warnings of its own, which should not stop a user's build.
  if(NOWLINE_WERROR AND CMAKE_CXX_COMPILER_VERSION MATCHES "^1[24][.]")
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

# Compiles data/<path> into a target. "zones/abbreviations.toml" becomes the string_view
# nowline::data::zones_abbreviations_toml in "data/zones_abbreviations_toml.hpp".
function(nowline_embed target path)
  set(file ${PROJECT_SOURCE_DIR}/data/${path})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} content)
  string(MAKE_C_IDENTIFIER ${path} name)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.hpp.in embedded/data/${name}.hpp @ONLY)
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# One folder of src/ as the static library nowline_<name>. USES names the layers below it,
# PUBLISHES its headers in include/nowline, and APART the sources that need an object of their own.
function(nowline_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;APART;USES;PUBLISHES;PUBLIC;PRIVATE;DATA")
  set(target nowline_${name})
  list(TRANSFORM layer_USES PREPEND nowline_)
  list(TRANSFORM layer_PUBLISHES REPLACE "(.+)" "nowline/\\1.hpp" OUTPUT_VARIABLE allowed)
  list(APPEND allowed ${name})
  foreach(lower ${layer_USES})
    if(NOT TARGET ${lower})
      message(FATAL_ERROR "${target} may not use ${lower}, which is not below it")
    endif()
    get_target_property(below ${lower} ALLOWED_INCLUDES)
    list(APPEND allowed ${below})
  endforeach()
  list(REMOVE_DUPLICATES allowed)

  add_library(${target} STATIC ${layer_SOURCES} ${layer_APART})
  set_source_files_properties(${layer_APART} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${target} PUBLIC ${layer_USES} ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
  nowline_warnings(${target})
  foreach(path ${layer_DATA})
    nowline_embed(${target} ${path})
  endforeach()

  set_target_properties(${target} PROPERTIES ALLOWED_INCLUDES "${allowed}")
  list(JOIN allowed " " allowed)
  add_custom_command(TARGET ${target} PRE_LINK VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DALLOWED=${allowed}
      -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
endfunction()

# Installs a binding's module, and any program named after the folder, with the libraries that they
# load, but for those that every system has.
function(nowline_install_module target folder)
  # A module is one file, and clang-tidy looks for it in compile_commands.json.
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  set_target_properties(${target} ${ARGN} PROPERTIES INSTALL_RPATH $ORIGIN)
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  # Only the older kind of path also serves the libraries that libical loads.
  foreach(binary ${target} ${ARGN})
    target_link_options(${binary} PRIVATE LINKER:--disable-new-dtags)
  endforeach()
  nowline_warnings(${target})
  # A release may count on nothing but the C and C++ libraries.
  set(of_system "c|m|gcc_s|stdc..")
  if(NOT NOWLINE_NOTICES)
    string(APPEND of_system "|crypto|ssl|sqlite3")
  elseif(SKBUILD)
    set(of_system ".*")  # auditwheel puts them in.
  endif()
  install(FILES ${NOWLINE_NOTICES} DESTINATION ${folder} COMPONENT ${target})
  install(TARGETS ${target} ${ARGN}
    RUNTIME_DEPENDENCIES PRE_EXCLUDE_REGEXES "^(ld-linux|lib(${of_system})[.])"
    LIBRARY DESTINATION ${folder} COMPONENT ${target}
    RUNTIME DESTINATION ${folder} COMPONENT ${target})
  # Neither a wheel nor an npm tarball can hold a link, so each library takes its link's name.
  install(CODE "file(GLOB libraries \${CMAKE_INSTALL_PREFIX}/${folder}/lib*)" CODE [[
    foreach(library ${libraries})
      if(IS_SYMLINK ${library})
        file(REAL_PATH ${library} real)
        file(RENAME ${real} ${library})
      endif()
    endforeach()]] COMPONENT ${target})
endfunction()
