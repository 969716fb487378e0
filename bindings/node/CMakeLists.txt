# Both are npm packages of headers, which build.cjs names.
foreach(header node_api.h napi.h)
  find_path(${header}_FOLDER ${header} PATHS ${NOWLINE_NODE_HEADERS} NO_DEFAULT_PATH REQUIRED)
endforeach()

add_library(addon MODULE addon.cpp)
set_target_properties(addon PROPERTIES PREFIX "" OUTPUT_NAME nowline SUFFIX .node)
target_include_directories(addon SYSTEM PRIVATE ${node_api.h_FOLDER} ${napi.h_FOLDER})
target_compile_definitions(addon PRIVATE NAPI_VERSION=8 NAPI_CPP_EXCEPTIONS)
target_link_libraries(addon PRIVATE nowline_adapters)
nowline_install_module(addon native)
