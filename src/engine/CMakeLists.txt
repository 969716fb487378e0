nowline_layer(engine
  SOURCES engine.cpp local_call.cpp operations.cpp
  USES adapters
  PUBLISHES engine)
