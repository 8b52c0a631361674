SwaggerUIBundle({
  url: "/openapi.json",
  dom_id: "#swagger",
  deepLinking: true,
  // Its badge would send the document's address to an outside host.
  validatorUrl: null,
});
