FROM python:3.11-slim AS build
RUN pip install --no-cache-dir uv
WORKDIR /source
COPY . .
# The lock also pins the development tools; as a constraint it installs only what the extras need.
RUN uv venv /opt/gotgan \
 && uv pip install --python /opt/gotgan --no-cache --compile-bytecode --constraint requirements.lock \
        ".[mysql,redis,neo4j,milvus,temporal]"

FROM python:3.11-slim
# The charts measure their Korean labels with this font.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends fonts-nanum \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --system --uid 10001 gotgan \
 && install --directory --owner gotgan --mode 700 /data
COPY --from=build /opt/gotgan /opt/gotgan
ENV PATH=/opt/gotgan/bin:$PATH GOTGAN_HOME=/data GOTGAN_ENVIRONMENT=production
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/ready', timeout=5)"]
ENTRYPOINT ["gotgan"]
CMD ["serve", "--host", "0.0.0.0"]
