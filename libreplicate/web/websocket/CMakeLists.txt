target_sources(replicate_web_parts PRIVATE
  client.cpp connection.cpp http.cpp listener.cpp protocol.cpp tcp_connection.cpp tls_layer.cpp)
