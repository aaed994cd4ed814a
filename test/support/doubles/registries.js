// The description APIs of three registries, on loopback. Each knows one account, and keeps its pages in `pages`.
import { caught, reply, router, serve } from "./server.js";

const USER = "publisher";
const SECRET = "registry-secret-0123";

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

export function dockerHub(...locations) {
  const pages = Object.fromEntries(locations.map((each) => [each, { description: "", full_description: null }]));
  const session = "session-of-the-publisher";
  const open = ({ namespace, name, authorization }) =>
    pageAt(pages, `${namespace}/${name}`, authorization === `Bearer ${session}`);
  return registry("docker", pages, {
    "POST /v2/auth/token": ({ json: { identifier, secret } }) =>
      identifier === USER && secret === SECRET
        ? reply(200, { access_token: session })
        : reply(401, { message: `${secret} is not valid` }),
    "GET /v2/repositories/{namespace}/{name}": (request) => reply(200, open(request)),
    "PATCH /v2/repositories/{namespace}/{name}"(request) {
      const page = open(request);
      for (const [field, limit] of Object.entries({ description: 100, full_description: 25_000 })) {
        const text = request.json[field];
        if (Buffer.byteLength(text ?? "") > limit) throw reply(400, { message: `${field} exceeds ${limit} bytes` });
        page[field] = text?.trim() ?? page[field];
      }
      return reply(200, page);
    },
  });
}

function singleText(provider, path, credential, locate, locations) {
  const pages = Object.fromEntries(locations.map((each) => [each, {}]));
  const open = (request) => pageAt(pages, locate(request), request.authorization === credential);
  return registry(provider, pages, {
    [`GET ${path}`]: (request) => reply(200, open(request)),
    [`PUT ${path}`](request) {
      open(request).description = request.json.description;
      return reply(200, "");
    },
  });
}

export function harbor(...locations) {
  // A slash that is encoded only once never reaches Harbor's handler.
  const locate = ({ project, name }) => !name.includes("/") && `${project}/${decodeURIComponent(name)}`;
  const credential = `Basic ${btoa(`${USER}:${SECRET}`)}`;
  return singleText("harbor", "/api/v2.0/projects/{project}/repositories/{name}", credential, locate, locations);
}

export function quay(...locations) {
  const locate = ({ namespace, name }) => `${namespace}/${name}`;
  return singleText("quay", "/api/v1/repository/{namespace}/{name}", `Bearer ${SECRET}`, locate, locations);
}
