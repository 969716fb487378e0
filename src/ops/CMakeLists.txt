nowline_layer(ops
  SOURCES
    calls.cpp collections.cpp local_driver.cpp memories.cpp operation.cpp passages.cpp prompts.cpp
    records.cpp searches.cpp times.cpp
  USES call diagnosis)
target_compile_definitions(nowline_ops PUBLIC NOWLINE_VERSION="${PROJECT_VERSION}")
