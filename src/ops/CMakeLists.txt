nowline_layer(ops
  SOURCES
    audit_operations.cpp call.cpp call_operations.cpp call_request.cpp collection_operations.cpp
    dify_knowledge.cpp embeddings.cpp engine.cpp local_call.cpp mcp.cpp memory_operations.cpp
    openapi.cpp operations.cpp passages.cpp policy_settings.cpp prompt_operations.cpp request.cpp
    review.cpp search_operations.cpp setting_values.cpp settings.cpp settings_file.cpp
    time_operations.cpp tool_list.cpp tools.cpp
  USES store diagnosis
  PUBLISHES engine
  DATA api/types.txt)
target_compile_definitions(nowline_ops PUBLIC NOWLINE_VERSION="${PROJECT_VERSION}")
