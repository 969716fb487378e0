nowline_layer(adapters
  SOURCES
    dify_knowledge.cpp engine.cpp local_call.cpp mcp.cpp openapi.cpp operations.cpp tool_list.cpp tools.cpp
  USES ops
  PUBLISHES engine)
