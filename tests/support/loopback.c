#define _POSIX_C_SOURCE 200809L
#include "support/loopback.h"

#include "support/posix.h"

#ifdef _WIN32
#include <winsock2.h>

#include <ws2tcpip.h>

static intptr_t open_socket(void) {
    WSAStartup(MAKEWORD(2, 2), &(WSADATA){0});
    // One that is not overlapped can be read and written as a file.
    return (intptr_t)WSASocketW(AF_INET, SOCK_STREAM, 0, NULL, 0, WSA_FLAG_NO_HANDLE_INHERIT);
}

int loopback_accept(intptr_t listener) {
    bool waits = WSAPoll(&(WSAPOLLFD){(SOCKET)listener, .events = POLLIN}, 1, 10) > 0;
    return waits ? _open_osfhandle((intptr_t)accept((SOCKET)listener, NULL, NULL), _O_BINARY) : -1;
}

void loopback_send(int client, const void *bytes, int count) {
    send((SOCKET)_get_osfhandle(client), bytes, count, 0);
}

void loopback_close(intptr_t listener) {
    closesocket((SOCKET)listener);
}
#else
#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>

typedef int SOCKET;

static intptr_t open_socket(void) {
    signal(SIGPIPE, SIG_IGN); // A client may hang up.
    return socket(AF_INET, SOCK_STREAM, 0);
}

int loopback_accept(intptr_t listener) {
    bool waits = poll(&(struct pollfd){(int)listener, .events = POLLIN}, 1, 10) > 0;
    return waits ? accept((int)listener, NULL, NULL) : -1;
}

void loopback_send(int client, const void *bytes, int count) {
    send(client, bytes, (size_t)count, 0);
}

void loopback_close(intptr_t listener) {
    close((int)listener);
}
#endif

intptr_t loopback_listen(char url[LOOPBACK_URL_BYTES]) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    intptr_t listener = open_socket();
    if (listener < 0 || bind((SOCKET)listener, (struct sockaddr *)&address, size) != 0 ||
        listen((SOCKET)listener, 64) != 0 ||
        getsockname((SOCKET)listener, (struct sockaddr *)&address, &size) != 0) {
        fail_msg("cannot listen on loopback");
    }
    snprintf(url, LOOPBACK_URL_BYTES, "http://127.0.0.1:%d", ntohs(address.sin_port));
    setenv("no_proxy", "*", 1);
    return listener;
}
