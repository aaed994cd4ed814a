// The description APIs of three registries, on loopback. Each knows one account, and keeps its pages in `pages`.
import { caught, reply, router, serve } from "./server.js";

const USER = "publisher";
const SECRET = "registry-secret-0123";
export const ORG_SECRET = "dckr_oat_0123";

async function registry(provider, pages, table) {
  const route = router(table);
  const server = await serve((request) =>
    caught(() => {
      const found = route(request.method, request.path);
      if (!found) throw reply(404, { message: "no such route" });
      const { authorization } = request.headers;
      return found.handler({ ...found.params, authorization, json: request.text && JSON.parse(request.text) });
    }),
  );
  return { ...server, provider, pages, user: USER, secret: SECRET };
}

function pageAt(pages, location, isAllowed) {
  if (!isAllowed) throw reply(401, { message: "unauthorized" });
  if (!pages[location]) throw reply(404, { message: "object not found" });
  return pages[location];
}

/** `ORG_SECRET` signs in as an organization, with one of its access tokens. */
export function dockerHub(...locations) {
  const pages = Object.fromEntries(locations.map((each) => [each, { description: "", full_description: null }]));
  const session = "session-of-the-publisher";
  const orgSession = "session-of-the-org";
  const open = ({ namespace, name, authorization }) =>
    pageAt(pages, `${namespace}/${name}`, [session, orgSession].includes(authorization?.slice("Bearer ".length)));
  const read = (request) => reply(200, { name: request.name, ...open(request) });
  function edit(request) {
    const page = open(request);
    for (const [field, limit] of Object.entries({ description: 100, full_description: 25_000 })) {
      const text = request.json[field];
      if (Buffer.byteLength(text ?? "") > limit) throw reply(400, { message: `${field} exceeds ${limit} bytes` });
      page[field] = text?.trim() ?? page[field];
    }
    return reply(200, page);
  }
  // Which routes take an organization's token: https://github.com/unslothai/unsloth/pull/10343
  const legacy = (handler) => (request) =>
    request.authorization === `Bearer ${orgSession}`
      ? reply(403, { message: "token issued from organization access token is not allowed" })
      : handler(request);
  return registry("docker", pages, {
    "POST /v2/auth/token"({ json: { identifier, secret } }) {
      if (identifier === USER && secret === SECRET) return reply(200, { access_token: session });
      const isOrg = secret === ORG_SECRET && locations.some((each) => each.startsWith(`${identifier}/`));
      return isOrg ? reply(200, { access_token: orgSession }) : reply(401, { message: `${secret} is not valid` });
    },
    "GET /v2/namespaces/{namespace}/repositories/{name}": read,
    "PATCH /v2/namespaces/{namespace}/repositories/{name}": edit,
    "GET /v2/repositories/{namespace}/{name}": legacy(read),
    "PATCH /v2/repositories/{namespace}/{name}": legacy(edit),
  });
}

function singleText(provider, path, credential, locate, locations, store = (text) => text) {
  const pages = Object.fromEntries(locations.map((each) => [each, {}]));
  const open = (request) => pageAt(pages, locate(request), request.authorization === credential);
  return registry(provider, pages, {
    [`GET ${path}`]: (request) => reply(200, { name: request.name, ...open(request) }),
    [`PUT ${path}`](request) {
      open(request).description = store(request.json.description);
      return reply(200, "");
    },
  });
}

export function harbor(...locations) {
  // A slash that is encoded only once never reaches Harbor's handler.
  const locate = ({ project, name }) => !name.includes("/") && `${project}/${decodeURIComponent(name)}`;
  const credential = `Basic ${btoa(`${USER}:${SECRET}`)}`;
  // From 2.12.4 it stores the text as Go escapes HTML: https://github.com/goharbor/harbor/pull/21902
  const entities = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&#34;", "'": "&#39;" };
  const store = (text) => [...text].map((character) => entities[character] ?? character).join("");
  const path = "/api/v2.0/projects/{project}/repositories/{name}";
  return singleText("harbor", path, credential, locate, locations, store);
}

export function quay(...locations) {
  const locate = ({ namespace, name }) => `${namespace}/${name}`;
  return singleText("quay", "/api/v1/repository/{namespace}/{name}", `Bearer ${SECRET}`, locate, locations);
}
