target_sources(replicate_web_parts PRIVATE
  client.cpp client_session.cpp listener.cpp peer_connection.cpp server_session.cpp session.cpp
  http3/connect_stream.cpp http3/control_streams.cpp http3/fields.cpp http3/records.cpp
  quic/connection.cpp quic/frame_filter.cpp quic/send_queue.cpp quic/settings.cpp quic/stateless_replies.cpp
  quic/udp_socket.cpp)
