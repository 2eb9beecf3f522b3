FROM debian:bookworm-slim

# Debian's packages for more languages, as `gridjudge doctor` names them.
ARG EXTRA_PACKAGES=""

# gcc is needed at run time too: for submissions, and for the sandbox's launcher.
# Slim images lack the folder into which the JDK links its manual pages.
RUN mkdir -p /usr/share/man/man1 \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        ca-certificates default-jdk-headless g++ gcc libc6-dev make python3 python3-venv \
        $EXTRA_PACKAGES \
    && rm -rf /var/lib/apt/lists/*

COPY . /tmp/source
RUN python3 -m venv /opt/gridjudge \
    && /opt/gridjudge/bin/pip install --no-cache-dir \
        --constraint /tmp/source/constraints.txt "/tmp/source[postgresql]" \
    && rm -rf /tmp/source \
    && ln -s /opt/gridjudge/bin/gridjudge /usr/local/bin/gridjudge \
    && groupadd --gid 10001 gridjudge \
    && useradd --uid 10001 --gid 10001 --home-dir /data --shell /usr/sbin/nologin gridjudge \
    && install --directory --owner 10001 --group 10001 --mode 700 /data

# A published port cannot reach the container's loopback. `docker run -p` decides who can connect.
ENV GRIDJUDGE_DATA_DIR=/data GRIDJUDGE_HOST=0.0.0.0 GRIDJUDGE_PORT=8000 LANG=C.UTF-8
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000

# For `serve`. A container that runs `worker` listens on no port, so turn the check off there.
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s CMD ["python3", "-I", "-c", \
    "import http.client, os, sys; \
server = http.client.HTTPConnection('127.0.0.1', int(os.environ['GRIDJUDGE_PORT'])); \
server.request('GET', '/readyz'); \
sys.exit(server.getresponse().status != 200)"]

ENTRYPOINT ["gridjudge"]
CMD ["serve"]
