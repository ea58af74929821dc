// Requests to the command. Their addresses are relative, so each carries the token.

export const [page] = crypto.getRandomValues(new Uint32Array(1));

// The newest status, and whether the command still answers.
export const server = { status: null, connected: true };

const address = (path, query) => `${path}?${new URLSearchParams(query)}`;

// The body, read as "json", "blob" or "arrayBuffer"; or null, if there is none to be had.
export async function get(path, query, form, signal) {
  if (!server.connected) return null;
  try {
    const response = await fetch(address(path, query), { signal });
    return response.ok ? await response[form]() : null;
  } catch {
    return null;
  }
}

export async function post(path, query = {}) {
  if (server.connected) await fetch(address(path, query), { method: "POST", keepalive: true }).catch(() => {});
}

export const layerNamed = (name) => server.status?.picture?.layers.find((layer) => layer.name === name);
