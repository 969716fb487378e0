// The gateway's behaviour inside a fetch function.

const CLIENT_LEFT = 499;
const UPSTREAM_BROKE = 502;

const STREAM_TYPES = /event-?stream|ndjson/;

/** @typedef {(path: string, headers: Headers, body: Uint8Array) => any} Begin */

/**
 * @param {any} call
 * @param {Response} upstream
 * @param {BodyInit | null} body
 */
function responseOf(call, upstream, body) {
  const headers = new Headers(upstream.headers);
  // The body has been decoded, and may have grown.
  headers.delete("content-encoding");
  headers.delete("content-length");
  for (const [name, value] of Object.entries(call.replyHeaders())) {
    headers.set(name, value);
  }
  return new Response(body, { status: upstream.status, statusText: upstream.statusText, headers });
}

/**
 * @param {any} call
 * @param {unknown} error
 * @param {AbortSignal | null | undefined} signal
 */
const abandon = (call, error, signal) =>
  call.abandon(signal?.aborted ? CLIENT_LEFT : UPSTREAM_BROKE, String(error));

/** @param {Response} response */
const bytesOf = async (response) => new Uint8Array(await response.arrayBuffer());

/**
 * @param {any} call
 * @param {ReadableStream<Uint8Array>} body
 * @param {() => Promise<Response>} send
 * @param {AbortSignal | null | undefined} signal
 */
function relayed(call, body, send, signal) {
  const reader = body.getReader();
  return new ReadableStream({
    async pull(controller) {
      try {
        for (let isOver = false; !isOver && !call.wantsRetry();) {
          const next = await reader.read();
          const bytes = next.done ? call.finishStream() : call.relay(next.value);
          isOver = next.done;
          if (bytes.length > 0) {
            controller.enqueue(bytes);
            if (!isOver) {
              return;
            }
          }
        }
        if (call.wantsRetry()) {
          await reader.cancel();
          const second = await send();
          controller.enqueue(call.finish(second.status, await bytesOf(second)));
        }
      } catch (error) {
        const rest = abandon(call, error, signal);
        if (!rest) {
          throw error;
        }
        controller.enqueue(rest);
      }
      controller.close();
    },
    cancel(reason) {
      call.abandon(CLIENT_LEFT, "The application stopped reading.");
      return reader.cancel(reason);
    },
  });
}

/**
 * @param {typeof fetch} inner
 * @param {Begin} begin
 * @returns {typeof fetch}
 */
function fetchAround(inner, begin) {
  return async (input, init) => {
    const original = input instanceof Request ? input : undefined;
    const headers = new Headers(init?.headers ?? original?.headers);
    const method = (init?.method ?? original?.method ?? "GET").toUpperCase();
    const isJson = method === "POST" && headers.get("content-type")?.includes("json");
    if (!isJson && method !== "GET") {
      return inner(input, init);
    }
    const body = await bytesOf(new Response(init?.body ?? original?.clone().body));
    const call = begin(
      new URL(original?.url ?? String(input), "http://base").pathname,
      headers,
      body,
    );
    if (!call) {
      return inner(input, init?.body instanceof ReadableStream ? { ...init, body } : init);
    }

    const signal = init?.signal ?? original?.signal;
    const send = () =>
      inner(input, {
        ...init,
        headers: call.requestHeaders(),
        body: isJson ? call.requestBody() : undefined,
      });
    /** @type {Response | undefined} */
    let first;
    let reply;
    while (!reply) {
      try {
        const upstream = await send();
        // A request that was refused may go again in another form.
        first = first?.status === 200 ? first : upstream;
        const type = upstream.headers.get("content-type");
        const isStream = type ? STREAM_TYPES.test(type) : call.asksForStream();
        if (upstream === first && upstream.status === 200 && upstream.body && isStream) {
          return responseOf(call, upstream, relayed(call, upstream.body, send, signal));
        }
        reply = call.finish(upstream.status, await bytesOf(upstream));
      } catch (error) {
        reply = abandon(call, error, signal);
        if (!reply) {
          throw error;
        }
      }
    }
    return responseOf(call, /** @type {Response} */ (first), reply.length > 0 ? reply : null);
  };
}

module.exports = { fetchAround };
