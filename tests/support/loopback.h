// A server's socket on this machine, at a free port.
#pragma once

#include <stdint.h>

enum { LOOPBACK_URL_BYTES = 32 };

/// Writes its address, as http://127.0.0.1:PORT.
intptr_t loopback_listen(char url[LOOPBACK_URL_BYTES]);

/// Returns a client as a file descriptor, or -1 if none comes in 10 ms.
int loopback_accept(intptr_t listener);

/// For more than the socket holds at once, which Wine cannot write as it would to a file.
void loopback_send(int client, const void *bytes, int count);

void loopback_close(intptr_t listener);
