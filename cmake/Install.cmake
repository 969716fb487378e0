include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(SKBUILD OR (NOT NOWLINE_PROGRAM AND NOWLINE_BINDINGS))
  return()
endif()

# One shared library, so that its users need none of our dependencies' headers.
list(TRANSFORM core_layers REPLACE "(.+)" "$<TARGET_OBJECTS:nowline_\\1>" OUTPUT_VARIABLE objects)
add_library(nowline_shared SHARED ${objects})
add_library(nowline::nowline ALIAS nowline_shared)
target_link_libraries(nowline_shared PRIVATE nowline_adapters)
target_compile_features(nowline_shared PUBLIC cxx_std_20)
target_include_directories(nowline_shared PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(nowline_shared PROPERTIES
  OUTPUT_NAME nowline EXPORT_NAME nowline VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/nowline)
write_basic_package_version_file(nowline-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS nowline_shared EXPORT nowline-config COMPONENT library)
install(DIRECTORY include/nowline TYPE INCLUDE COMPONENT library)
install(EXPORT nowline-config NAMESPACE nowline:: DESTINATION ${package_folder} COMPONENT library)
install(FILES ${PROJECT_BINARY_DIR}/nowline-config-version.cmake
  DESTINATION ${package_folder} COMPONENT library)

if(NOT NOWLINE_PROGRAM)
  return()
endif()

install(TARGETS nowline COMPONENT program)
install(FILES packaging/nowline.bash RENAME nowline
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT program)
install(FILES packaging/_nowline
  DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions COMPONENT program)
install(FILES packaging/nowline.service DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples COMPONENT program)
install(FILES LICENSE RENAME copyright TYPE DOC COMPONENT program)
install(FILES ${NOWLINE_NOTICES} TYPE DOC COMPONENT program)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL program)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME nowline)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The nowline project")
set(CPACK_DEBIAN_PACKAGE_DEPENDS ca-certificates)
if(NOT NOWLINE_STATIC_LIBRARIES)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libpq5)
endif()
include(CPack)
