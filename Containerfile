# docker build -f Containerfile -t nowline .
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /source
COPY scripts/packages.sh scripts/
RUN bash -c 'source scripts/packages.sh && require_packages "${program_packages[@]}" dpkg-dev file'
COPY . .
RUN bash -c 'source scripts/build.sh && build all' && cpack --config build/CPackConfig.cmake -B /package

FROM ${BASE}
COPY --from=build /package/*.deb /tmp/
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /tmp/nowline_*.deb libpq5 \
    && apt-get clean && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home nowline \
    && install -d -o nowline -g nowline /data

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV NOWLINE_LISTEN=0.0.0.0:8787 NOWLINE_DATA_DIR=/data
VOLUME /data
EXPOSE 8787
# The image has no curl.
HEALTHCHECK --interval=10s --timeout=3s CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/${NOWLINE_LISTEN##*:} && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q '\"ok\"' <&3"]
ENTRYPOINT ["nowline"]
CMD ["serve"]
