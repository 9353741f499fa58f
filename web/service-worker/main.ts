// Keeps one whole build of the page, so that it opens without a connection. With one, it is the server's build that opens.

declare const self: ServiceWorkerGlobalScope;
/** Written by `plugins/offline.ts`. */
declare const BUILD: { digest: string; files: string[] };

/** In milliseconds. After so long without an answer, a connection is as bad as none. */
const PATIENCE = 4000;
const { scope } = self.registration;
/** A site has one list of caches, for this copy of the page and for whatever else it serves. */
const FAMILY = `gavotte ${scope} `;
const CACHE = FAMILY + BUILD.digest;

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(BUILD.files.map((file) => new Request(file, { cache: "no-cache" })));
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function respond(request: Request): Promise<Response> {
  const path = request.url.slice(scope.length).replace(/[?#].*/, "");
  const cache = await caches.open(CACHE);
  const kept = await cache.match(scope + (path === "index.html" ? "" : path), { ignoreVary: true });
  // An asset's name changes with its content.
  if (kept && path.startsWith("assets/") && request.cache !== "reload") return kept;
  const fetched = fetch(request).then((response) => {
    if (response.ok && path.startsWith("manual/")) void cache.put(scope + path, response.clone());
    return response;
  });
  if (!kept) return fetched;
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE));
  const response = await Promise.race([fetched.catch(() => undefined), late]);
  return response && response.status < 500 ? response : kept;
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method === "GET" && request.url.startsWith(scope)) event.respondWith(respond(request));
});

export {};
