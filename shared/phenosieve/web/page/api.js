const UNREACHABLE = "The server does not answer. Is `phenosieve serve` still running?";

async function send(method, url, options) {
  const reply = await fetch(url, { method, ...options }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(UNREACHABLE);
  });
  if (reply.ok) return reply.status === 204 ? null : reply.json();
  const problem = await reply.json().catch(() => ({}));
  throw new Error(problem.detail ?? problem.message ?? `The server answered ${reply.status}.`);
}

export const get = (path, query) => send("GET", query ? `${path}?${new URLSearchParams(query)}` : path);
export const post = (path, body = {}) =>
  send("POST", path, { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } });
export const remove = (path) => send("DELETE", path);
export const readAs = (field, file) =>
  send("POST", `/page/file?${new URLSearchParams({ field, name: file.name })}`, { body: file });

/** XMLHttpRequest, because fetch does not tell how much it has sent. */
export function put(url, blob, signal, onSent) {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.open("PUT", url);
    request.upload.onprogress = (event) => onSent(event.loaded);
    request.onload = () =>
      request.status < 300 ? resolve() : reject(new Error(request.response?.detail ?? "The upload was refused."));
    request.onerror = () => reject(new Error("The upload broke off: the file has changed, or the server has stopped."));
    request.onabort = () => reject(signal.reason);
    signal.addEventListener("abort", () => request.abort());
    request.send(blob);
  });
}
