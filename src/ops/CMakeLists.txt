nowline_layer(ops
  SOURCES
    call.cpp call_operations.cpp memory_operations.cpp openapi.cpp operations.cpp
    policy_settings.cpp prompt_operations.cpp request.cpp review.cpp setting_values.cpp
    collection_operations.cpp dify_knowledge.cpp embeddings.cpp passages.cpp search_operations.cpp
    settings.cpp settings_file.cpp time_operations.cpp
  USES store diagnosis
  PRIVATE tomlplusplus::tomlplusplus
  DATA api/types.txt)
target_compile_definitions(nowline_ops PUBLIC NOWLINE_VERSION="${PROJECT_VERSION}")
