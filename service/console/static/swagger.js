SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#swagger",
  deepLinking: true,
  // Its badge would send the document's address to an outside host.
  validatorUrl: null,
  // The console's cookie is good for reads only. Without it, a write is told that it needs a key.
  requestInterceptor: (request) =>
    request.method === "POST" ? { ...request, credentials: "omit" } : request,
});
