# Build from the top of the checkout: docker build -f deploy/Dockerfile -t towerforge .
FROM python:3.11-slim-bookworm

ENV TOWERFORGE_CACHE=/var/cache/towerforge
RUN --mount=type=bind,target=/source pip install --no-cache-dir /source
# Godot, Xvfb and the ONNX extension; the cache stays writable because Godot writes into its project.
RUN towerforge setup \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home --home-dir /workspace towerforge \
    && chown -R towerforge "$TOWERFORGE_CACHE"

USER 1000
WORKDIR /workspace
VOLUME /workspace
EXPOSE 8400
HEALTHCHECK CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8400/health')"]
ENTRYPOINT ["towerforge"]
CMD ["serve", "--host", "0.0.0.0"]
