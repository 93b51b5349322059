/**
 * A `fetch` that sends Headless's agent requests to the mock. Headless has no setting for their host.
 * Every other request, such as the search that goes out beside each question, gets a 404 without leaving the process.
 */
export function redirectTo(mockUrl, send = fetch) {
  return async (url, init) => {
    const { pathname } = new URL(url);
    if (/\/agents\/[^/]+\/(answer|follow-up)$/.test(pathname)) return send(mockUrl + pathname, init);
    return Response.json(
      { statusCode: 404, type: "NotMocked", message: `${pathname} is not mocked.` },
      { status: 404 },
    );
  };
}
