nowline_layer(call
  SOURCES background.cpp call.cpp conclusion.cpp outgoing.cpp refusal.cpp reply.cpp request.cpp review.cpp unread.cpp
  USES audit settings)
