// An Emscripten library that gives the browser's WebSocket and WebTransport one interface:
//
//   kind                 "websocket" or "webtransport"
//   ready                a promise that is kept when the socket opens, and broken if it cannot
//   buffered()           the bytes of frames that the browser has not yet passed on
//   maxDatagramSize()    0 if the socket has no datagrams
//   write(frames)        sends whole frames, reliably and in order
//   sendDatagram(bytes)  sends a datagram, or drops it
//   close()              closes after what was written has left
//   abort()              closes at once
//
// A socket calls `opened()` before anything can arrive. That returns null, or a listener with the functions
// `frames(bytes)`, `datagram(bytes)`, `malformed()` and `closed()`.
/* global addToLibrary */

addToLibrary({
  $ReplicateWebSocket: class {
    constructor(Socket, url, opened) {
      const maxMessageSize = 16384;
      let listener = null;
      this.kind = "websocket";
      // Browsers ignore the options, which are for the package "ws".
      this.socket = new Socket(url, "replicate", { maxPayload: maxMessageSize, perMessageDeflate: false });
      this.socket.binaryType = "arraybuffer";
      this.socket.onmessage = ({ data }) => {
        if (typeof data === "string" || data.byteLength > maxMessageSize) listener?.malformed();
        else listener?.frames(new Uint8Array(data));
      };
      this.ready = new Promise((resolve, reject) => {
        this.socket.onopen = () => {
          listener = opened();
          resolve();
        };
        // Only in Node does the event say what went wrong.
        this.socket.onerror = (event) => reject(event.error ?? new Error(event.message ?? ""));
        this.socket.onclose = () => {
          reject(new Error(""));
          listener?.closed();
        };
      });
    }

    buffered() {
      return this.socket.bufferedAmount;
    }

    maxDatagramSize() {
      return 0;
    }

    write(frames) {
      if (this.socket.readyState === 1) this.socket.send(frames);
    }

    close() {
      this.socket.close(1000);
    }

    abort() {
      if (this.socket.terminate) this.socket.terminate();
      else this.socket.close();
    }
  },

  $ReplicateWebTransport: class {
    constructor(Session, url, hashes, opened) {
      this.kind = "webtransport";
      this.unwritten = 0;
      const serverCertificateHashes = hashes.map((value) => ({ algorithm: "sha-256", value }));
      this.session = new Session(url, hashes.length > 0 ? { serverCertificateHashes } : {});
      // The end of the stream is what tells the listener, since its last frames may still be unread now.
      this.session.closed.catch(() => {});
      this.ready = this.open(opened);
    }

    async open(opened) {
      await this.session.ready;
      const stream = await this.session.createBidirectionalStream();
      const { datagrams } = this.session;
      // By default a browser may keep only one datagram, and a tick's datagrams come together. The specification has
      // renamed these two properties.
      const limit = (way) =>
        `${way}MaxBufferedDatagrams` in datagrams ? `${way}MaxBufferedDatagrams` : `${way}HighWaterMark`;
      datagrams[limit("incoming")] = 512;
      datagrams[limit("outgoing")] = 16;
      datagrams.outgoingMaxAge = 100; // In milliseconds.
      this.streamWriter = stream.writable.getWriter();
      this.datagramWriter = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
      const listener = opened();
      if (!listener) return;
      this.read(datagrams.readable, listener.datagram);
      this.read(stream.readable, listener.frames).then(listener.closed);
    }

    // Passes on each chunk, until the stream ends or fails.
    async read(readable, receive) {
      const reader = readable.getReader();
      for (;;) {
        const { value } = await reader.read().catch(() => ({}));
        if (!value) return;
        receive(value);
      }
    }

    buffered() {
      return this.unwritten;
    }

    maxDatagramSize() {
      return this.session.datagrams.maxDatagramSize;
    }

    write(frames) {
      const size = frames.length;
      const written = () => (this.unwritten -= size);
      this.unwritten += size;
      this.streamWriter.write(frames).then(written, written);
    }

    sendDatagram(bytes) {
      // Each write lowers desiredSize until the game's frame has returned, so this leaves room for one frame's worth.
      if (this.datagramWriter.desiredSize > -16) this.datagramWriter.write(bytes).catch(() => {});
    }

    // Closing the session would discard what is on its way. The server ends it when it has read the last frame.
    close() {
      this.streamWriter.close().catch(() => {});
    }

    abort() {
      this.session.close();
    }
  },
});
