# From the repository's root:
#   docker build -f examples/deploy/Dockerfile -t reactor .
#   docker run -e REACTOR_TOKEN -e REACTOR_FORWARD -v inbox:/data -p 127.0.0.1:8400:8400 \
#     --stop-timeout 130 reactor --window 15
FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY reactor reactor
RUN python -m venv /opt/reactor && /opt/reactor/bin/pip install --no-cache-dir '.[http,redis]'

FROM python:3.13-slim
RUN useradd --uid 10001 --create-home --home-dir /data reactor
COPY --from=build /opt/reactor /opt/reactor
ENV PATH=/opt/reactor/bin:$PATH
USER 10001
# Without REACTOR_STORE, the inbox is /data/inbox.db.
WORKDIR /data
VOLUME /data
EXPOSE 8400
HEALTHCHECK CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8400); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["reactor", "serve", "--host", "0.0.0.0"]
