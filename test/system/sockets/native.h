// What the socket tests spell differently on Windows.
#pragma once

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
// This needs winsock2.h first.
#include <mswsock.h>
#else
#include <arpa/inet.h>
#include <netdb.h>
#include <sys/time.h>
#include <unistd.h>
#endif

namespace scenario::native {

#ifdef _WIN32
using Socket = SOCKET;

// Opens a UDP socket that does not block, and whose receives do not fail because a peer has gone.
inline Socket open_socket() {
  WSADATA winsock;
  WSAStartup(MAKEWORD(2, 2), &winsock);
  const Socket opened = socket(AF_INET, SOCK_DGRAM, 0);
  u_long on = 1;
  ioctlsocket(opened, FIONBIO, &on);
  BOOL report = FALSE;
  DWORD size = 0;
  WSAIoctl(opened, SIO_UDP_CONNRESET, &report, sizeof(report), nullptr, 0, &size, nullptr, nullptr);
  return opened;
}

inline void close_socket(Socket opened) {
  closesocket(opened);
  WSACleanup();
}
#else
using Socket = int;

// Opens a UDP socket that does not block.
inline Socket open_socket() { return socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0); }
inline void close_socket(Socket opened) { close(opened); }
#endif

}  // namespace scenario::native
