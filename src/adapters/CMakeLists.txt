nowline_layer(adapters
  SOURCES dify_knowledge.cpp mcp.cpp openapi.cpp tool_list.cpp tools.cpp
  USES ops)
