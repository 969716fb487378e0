nowline_layer(ops
  SOURCES
    call.cpp call_operations.cpp operations.cpp policy_settings.cpp request.cpp review.cpp
    setting_values.cpp settings.cpp settings_file.cpp time_operations.cpp
  USES store
  PRIVATE tomlplusplus::tomlplusplus)
