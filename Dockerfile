# The full image has the compiler that better-sqlite3 needs where it has no prebuilt binary.
FROM node:24-bookworm AS build
WORKDIR /app
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE /app/NOTICE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/assets assets
COPY --from=build /app/demo demo
COPY --from=build /app/templates templates
RUN chmod +x dist/cli/main.js \
  && ln -s /app/dist/cli/main.js /usr/local/bin/ucp-grocer \
  && install -d -o node -g node /shop

USER node
# With SQLite, the shop is in /shop/data.
WORKDIR /shop
VOLUME /shop
ENV NODE_ENV=production UCP_GROCER_HOST=0.0.0.0
EXPOSE 8080
HEALTHCHECK --start-period=2m CMD ["node", "-e", "fetch('http://127.0.0.1:8080/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["ucp-grocer"]
CMD ["serve"]
