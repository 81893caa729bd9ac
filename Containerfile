# A glibc base, because DuckDB and resvg come as prebuilt native modules.
FROM node:22-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY tsconfig.json vite.config.ts ./
COPY client client
COPY scripts scripts
COPY server server
COPY shared shared
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-slim
WORKDIR /app
COPY --from=build /app/package.json ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
# OpenShift runs a pod as an arbitrary user of group 0.
RUN install -d -o 1000 -g 0 -m 0770 /data
USER 1000:0
ENV NODE_ENV=production FLAPSCOPE_DATA=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["node", "dist/server/bin.cjs"]
CMD ["serve", "--host", "0.0.0.0"]
