nowline_layer(ops
  SOURCES
    call.cpp call_request.cpp calls.cpp collections.cpp memories.cpp operation.cpp passages.cpp
    prompts.cpp records.cpp review.cpp searches.cpp times.cpp
  USES store settings diagnosis)
target_compile_definitions(nowline_ops PUBLIC NOWLINE_VERSION="${PROJECT_VERSION}")
