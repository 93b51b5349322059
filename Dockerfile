FROM node:24-alpine AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build
RUN npm ci --omit=dev --ignore-scripts

FROM node:24-alpine
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/bin /app/bin
COPY --from=build /app/dist /app/dist
COPY --from=build /app/responses /app/responses
COPY --from=build /app/starters /app/starters
# A folder mounted at /data/responses lies over the bundled scenarios.
WORKDIR /data
ENV HOST=0.0.0.0 PORT=3000
# The image's `node` user, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 3000
HEALTHCHECK CMD wget -q -O /dev/null "http://127.0.0.1:$PORT/health"
ENTRYPOINT ["node", "/app/bin/agui-mock.js"]
