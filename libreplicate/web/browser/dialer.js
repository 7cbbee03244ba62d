// An Emscripten library that opens a socket of sockets.js for an address. It chooses between WebTransport and
// WebSocket, and finds out as much about a failure as the browser will tell.
/* global addToLibrary, Module, ReplicateWebSocket, ReplicateWebTransport */

addToLibrary({
  // Makes one attempt to open a socket. It fails with an Error whose `repCode` is a rep_code.
  $ReplicateDialer__deps: ["$ReplicateWebSocket", "$ReplicateWebTransport"],
  $ReplicateDialer: class {
    // Throws if the browser cannot parse the address. `opened(socket, url, fallback)` is called for the socket that
    // opens, and returns its listener.
    constructor(address, hashes, opened) {
      [this.scheme] = address.split(":");
      this.secure = this.scheme !== "ws" && this.scheme !== "http";
      this.url = new URL(address.replace(this.scheme, this.secure ? "https" : "http"));
      this.hashes = hashes;
      this.opened = opened;
      this.cancelled = new AbortController();
      this.fallback = ""; // Why WebTransport is not in use, although the server offers it.
    }

    // The embedder may give a class or function of its own in the module's options, or null to forbid one.
    provided(name) {
      return Module[name] === undefined ? globalThis[name] : Module[name];
    }

    failure(kind, message) {
      const repCode = { invalid: 1, unreachable: 4, refused: 9 }[kind];
      return Object.assign(new Error(message), { repCode });
    }

    // The browser's own words for an error, in brackets. Most often it has none.
    detail(error) {
      const text = error.cause?.message || error.cause?.code || error.message || error.code;
      return text ? ` (${text})` : "";
    }

    cancel() {
      this.cancelled.abort();
    }

    // Runs one step. Its signal is aborted if the step fails, if the attempt is cancelled meanwhile, and after two
    // seconds if it is `limited`. The seconds are counted in parts, so that a stall of the page uses up only one part.
    async step(limited, run) {
      const stop = new AbortController();
      let timer;
      try {
        this.cancelled.signal.throwIfAborted();
        return await new Promise((resolve, reject) => {
          let parts = 4;
          if (limited) timer = setInterval(() => --parts || reject(new Error("no answer in 2 s")), 500);
          this.cancelled.signal.onabort = reject;
          run(stop.signal).then(resolve, reject);
        });
      } catch (error) {
        stop.abort();
        throw error;
      } finally {
        clearInterval(timer);
      }
    }

    // Creates a socket and waits for it to open.
    open(limited, url, create) {
      return this.step(limited, async (signal) => {
        const socket = create(() => (signal.aborted ? null : this.opened(socket, url, this.fallback)));
        signal.onabort = () => socket.abort();
        await socket.ready;
      });
    }

    // Asks the WebSocket listener what else is offered. Returns the status and the start of the body, or an error.
    discover() {
      return this.step(true, async (signal) => {
        const options = { signal, cache: "no-store", credentials: "omit", redirect: "error" };
        const response = await this.provided("fetch")(`${this.url.origin}/.well-known/replicate`, options);
        const reader = response.body.getReader();
        const decoder = new TextDecoder();
        const most = 4096;
        let body = "";
        while (body.length < most) {
          const { value } = await reader.read();
          if (!value) break;
          body += decoder.decode(value.subarray(0, most), { stream: true });
        }
        reader.cancel().catch(() => {});
        return { status: response.status, body };
      }).catch((error) => ({ error }));
    }

    // Returns the port and hashes of the WebTransport listener that an answer offers, if it is well formed.
    offer({ status, body }) {
      try {
        const { port, certificateHashes } = JSON.parse(body).webtransport;
        if (status !== 200 || !Number.isInteger(port) || port < 1 || port > 65535) return null;
        const bytes = (hex) => Uint8Array.from(/^[0-9a-f]{64}$/i.exec(hex)[0].match(/../g), (x) => parseInt(x, 16));
        return { port, hashes: certificateHashes.map(bytes) };
      } catch {
        return null;
      }
    }

    async openWebTransport(limited, port, hashes) {
      const Session = this.provided("WebTransport");
      if (!Session) {
        throw this.failure(
          "invalid",
          globalThis.isSecureContext === false
            ? "WebTransport needs a secure page: serve the page over https, or from localhost"
            : "WebTransport is not available here",
        );
      }
      const place = `${this.url.hostname}:${port}${this.url.pathname}${this.url.search}`;
      try {
        const create = (opened) => new ReplicateWebTransport(Session, `https://${place}`, hashes, opened);
        return await this.open(limited, `webtransport://${place}`, create);
      } catch (error) {
        const certificate = hashes.length > 0 ? "has another hash or has expired" : "is not trusted";
        throw this.failure(
          "unreachable",
          `WebTransport to ${this.url.hostname}:${port} failed${this.detail(error)}: the UDP port is closed or ` +
            `blocked, the server's certificate ${certificate}, or it does not allow this page's origin`,
        );
      }
    }

    // `answer` is that of discovery, if it has been made already.
    async openWebSocket(answer) {
      const Socket = this.provided("WebSocket");
      if (!Socket) throw this.failure("invalid", "WebSocket is not available here: set the module's option WebSocket");
      const url = this.url.href.replace("http", "ws");
      try {
        return await this.open(false, url, (opened) => new ReplicateWebSocket(Socket, url, opened));
      } catch (error) {
        throw await this.explain(url, error, answer);
      }
    }

    // A browser never says why a WebSocket failed. An ordinary request to the same port tells some causes apart.
    async explain(url, error, earlierAnswer) {
      const loopback = /^(127(\.\d+){3}|\[::1\]|(.*\.)?localhost)$/.test(this.url.hostname);
      if (!this.secure && !loopback && globalThis.origin?.startsWith("https:")) {
        return this.failure("invalid", `${url} is mixed content: a page served over https needs https:// or wss://`);
      }
      const answer = earlierAnswer ?? (await this.discover());
      if (answer.status === 403) {
        return this.failure("refused", `${this.url.host} refused this page: ${answer.body.trim().slice(0, 300)}`);
      }
      const tls = this.secure ? "it has no TLS, or its certificate is not trusted" : "it expects TLS";
      let cause = `the port is closed or cannot be reached, or ${tls}`;
      if (answer.status === 200) cause = "the server answers, but it or a proxy refused the WebSocket";
      else if (answer.status) cause = `the port answers with HTTP status ${answer.status}`;
      return this.failure("unreachable", `cannot connect to ${url}${this.detail(error)}: ${cause}`);
    }

    // `mayUpgrade` lets an http or https address use WebTransport, and `upgrading` is called when it tries to.
    async dial(mayUpgrade, upgrading) {
      if (this.scheme === "webtransport") return this.openWebTransport(false, this.url.port || 443, this.hashes);
      if (this.scheme.startsWith("ws") || !mayUpgrade) return this.openWebSocket();
      // Even a 403 does not end the attempt, since a proxy may forbid only this path and let the WebSocket through.
      const answer = await this.discover();
      const offer = this.offer(answer);
      if (offer) {
        upgrading();
        try {
          return await this.openWebTransport(true, offer.port, this.hashes.length > 0 ? this.hashes : offer.hashes);
        } catch (error) {
          this.fallback = error.message;
        }
      }
      return this.openWebSocket(answer);
    }
  },
});
