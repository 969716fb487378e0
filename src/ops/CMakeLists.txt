nowline_layer(ops
  SOURCES
    batches.cpp caller.cpp calls.cpp collections.cpp given_message.cpp given_reply.cpp intake.cpp local_driver.cpp memories.cpp operation.cpp
    passages.cpp prompts.cpp reading.cpp records.cpp scenario.cpp searches.cpp service.cpp times.cpp
    totals.cpp users.cpp
  USES lint store)
target_compile_definitions(nowline_ops PUBLIC NOWLINE_VERSION="${PROJECT_VERSION}")
