// An Emscripten library that joins a BrowserTransport to its socket. connection.h describes the functions at its end.
// Nothing here calls the transport while the transport is calling it.
/* global addToLibrary, callUserCallback, HEAPU8, stringToUTF8, UTF8ToString */
/* global ReplicateConnection, ReplicateDialer, replicateConnections */
/* global _replicate_browser_on_closed, _replicate_browser_on_datagram, _replicate_browser_on_frames */
/* global _replicate_browser_on_opened, _replicate_browser_on_upgrading, _replicate_browser_wake */

addToLibrary({
  // The connection of each transport, by the transport's address in memory.
  $replicateConnections: "new Map()",

  $ReplicateConnection__deps: [
    "$ReplicateDialer",
    "$callUserCallback",
    "$stringToUTF8",
    "replicate_browser_on_closed",
    "replicate_browser_on_datagram",
    "replicate_browser_on_frames",
    "replicate_browser_on_opened",
    "replicate_browser_on_upgrading",
    "replicate_browser_wake",
  ],
  $ReplicateConnection: class {
    // `buffer` is the transport's place for what it is given.
    constructor(transport, buffer, bufferSize) {
      this.transport = transport; // 0 once the transport is gone.
      this.buffer = buffer;
      this.bufferSize = bufferSize;
      this.socket = null;
      this.ended = false;
      this.waking = false;
    }

    dial(address, hashes, mayUpgrade) {
      this.dialer = new ReplicateDialer(address, hashes, (socket, url, fallback) => this.opened(socket, url, fallback));
      const upgrading = () => this.transport && _replicate_browser_on_upgrading(this.transport);
      const failed = (error) => this.end(error.repCode ?? 4 /* REP_UNREACHABLE */, error.message);
      this.dialer.dial(mayUpgrade, upgrading).catch(failed);
    }

    // Tells the transport something, and then wakes the game. That waits for a microtask, so that the game may destroy
    // the transport, and so that what the game throws is not taken for a failure of the socket.
    tell(call) {
      if (!this.transport) return;
      call(this.transport);
      if (this.waking) return;
      this.waking = true;
      queueMicrotask(() => {
        this.waking = false;
        if (this.transport) callUserCallback(() => _replicate_browser_wake(this.transport));
      });
    }

    giveText(text, call) {
      this.tell((transport) => call(transport, stringToUTF8(text, this.buffer, this.bufferSize)));
    }

    giveBytes(bytes, receive) {
      this.tell((transport) => {
        HEAPU8.set(bytes, this.buffer);
        // The transport refuses what is malformed, or more than it will hold.
        if (!receive(transport, bytes.length)) this.close();
      });
    }

    opened(socket, url, fallback) {
      this.socket = socket;
      this.giveText(`${url} ${fallback}`, (transport, size) =>
        _replicate_browser_on_opened(transport, size, socket.maxDatagramSize()),
      );
      return {
        frames: (bytes) => {
          for (let at = 0; at < bytes.length && !this.timer; at += this.bufferSize) {
            this.giveBytes(bytes.subarray(at, at + this.bufferSize), _replicate_browser_on_frames);
          }
        },
        datagram: (bytes) => this.giveBytes(bytes.subarray(0, this.bufferSize), _replicate_browser_on_datagram),
        malformed: () => this.end(14 /* REP_BAD_PACKET */, "the server sent a message that is text, or too large"),
        closed: () => this.end(16 /* REP_INTERRUPTED */, ""),
      };
    }

    end(code, reason) {
      if (this.ended) return;
      this.ended = true;
      clearTimeout(this.timer);
      this.socket?.abort();
      this.giveText(reason, (transport, size) => _replicate_browser_on_closed(transport, code, size));
    }

    // Gives what was written two seconds to leave.
    close() {
      this.dialer.cancel();
      if (!this.socket || this.ended || this.timer) return;
      this.socket.close();
      this.timer = setTimeout(() => this.end(16 /* REP_INTERRUPTED */, ""), 2000);
    }
  },

  replicate_browser_connect__deps: ["$ReplicateConnection", "$replicateConnections", "$UTF8ToString"],
  replicate_browser_connect: (transport, address, hashes, hashCount, mayUpgrade, buffer, bufferSize) => {
    const hash = (_, index) => HEAPU8.slice(hashes + 32 * index, hashes + 32 * (index + 1));
    const connection = new ReplicateConnection(transport, buffer, bufferSize);
    try {
      connection.dial(UTF8ToString(address), Array.from({ length: hashCount }, hash), mayUpgrade);
    } catch {
      return false;
    }
    replicateConnections.set(transport, connection);
    return true;
  },

  replicate_browser_write: (transport, data, size) =>
    replicateConnections.get(transport).socket.write(HEAPU8.slice(data, data + size)),

  replicate_browser_send_datagram: (transport, data, size) =>
    replicateConnections.get(transport).socket.sendDatagram(HEAPU8.slice(data, data + size)),

  replicate_browser_buffered: (transport) => replicateConnections.get(transport).socket.buffered(),

  replicate_browser_close: (transport) => replicateConnections.get(transport).close(),

  replicate_browser_release: (transport) => {
    const connection = replicateConnections.get(transport);
    if (!connection) return;
    replicateConnections.delete(transport);
    connection.transport = 0;
    connection.close();
  },
});
