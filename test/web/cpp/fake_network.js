// Stand-ins for the browser's fetch, WebSocket and WebTransport, through which a test plays the server. They open no
// socket.

/** Lets every promise that can settle do so. */
export const settle = () => new Promise(setImmediate);

export function frame(kind, size, fill = 0) {
  return Uint8Array.from([(kind << 6) | (size >> 8), size & 255, ...Array(size).fill(fill)]);
}

export const join = (...parts) => Uint8Array.from(Buffer.concat(parts));

/** A readable stream, with the functions `push` and `end`. */
function source() {
  const made = {};
  made.readable = new ReadableStream({
    start(controller) {
      made.push = (bytes) => controller.enqueue(bytes);
      made.end = () => controller.close();
    },
  });
  return made;
}

/** A writable stream that notes its chunks in `written`, and takes no more while `stalled` is set. */
function sink() {
  const made = { written: [], stalled: false, closed: false };
  const stall = new Promise((resolve) => (made.resume = () => resolve((made.stalled = false))));
  made.writable = new WritableStream({
    async write(chunk) {
      if (made.stalled) await stall;
      made.written.push(chunk);
    },
    close: () => void (made.closed = true),
  });
  return made;
}

export class FakeNetwork {
  requests = [];
  sockets = [];
  sessions = [];
  /** Answers a fetch. */
  answer = () => Promise.reject(new TypeError("Failed to fetch"));

  /** The options that make a module use this network. */
  options() {
    const { requests, sockets, sessions } = this;
    const fetch = async (url) => {
      requests.push(url);
      return this.answer();
    };

    class WebSocket {
      readyState = 0;
      bufferedAmount = 0;
      sent = [];
      closed = false;

      constructor(url, protocol) {
        sockets.push(Object.assign(this, { url, protocol }));
      }
      send(bytes) {
        this.sent.push(bytes);
      }
      close() {
        this.closed = true;
      }
      accept() {
        this.readyState = 1;
        this.onopen();
      }
      refuse() {
        this.onerror({});
        this.onclose();
      }
      deliver(bytes) {
        this.onmessage({ data: bytes.buffer ?? bytes });
      }
    }

    class WebTransport {
      closed = new Promise(() => {});
      aborted = false;
      streamIn = source();
      streamOut = sink();
      datagramsIn = source();
      datagramsOut = sink();
      datagrams = { maxDatagramSize: 1024, readable: this.datagramsIn.readable, writable: this.datagramsOut.writable };

      constructor(url, options) {
        this.ready = new Promise((accept, refuse) => Object.assign(this, { url, options, accept, refuse }));
        sessions.push(this);
      }
      async createBidirectionalStream() {
        return { readable: this.streamIn.readable, writable: this.streamOut.writable };
      }
      close() {
        this.aborted = true;
      }
    }

    return { fetch, WebSocket, WebTransport };
  }
}
