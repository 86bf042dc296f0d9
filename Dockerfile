ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY . .
RUN ./run build-image

FROM ${BASE}
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
       ca-certificates libabsl20220623 libassimp5 libboost-context1.74.0 \
       libcpp-httplib0.11 libdraco7 libgrpc++1.51 libhiredis0.14 \
       libmeshoptimizer2d libprometheus-cpp-pull1.0 libpng16-16 libprotobuf32 libpugixml1v5 libqhull-r8.0 \
       libspdlog1.10 libsqlite3-0 libssl3 libtomlplusplus3 libxxhash0 libzstd1 \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt/* \
    && useradd --uid 10001 --no-create-home airlane \
    && install -d -o airlane /data
COPY --from=build /src/build/image/bin/ /usr/local/bin/
COPY deploy/airlane-ready /usr/local/bin/
ENV AIRLANE_SERVER_LISTEN=0.0.0.0:50051 \
    AIRLANE_SERVER_METRICS_LISTEN=0.0.0.0:9464 \
    AIRLANE_SERVER_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 50051 9464
HEALTHCHECK --interval=10s --timeout=3s --start-period=2m CMD ["airlane-ready"]
ENTRYPOINT ["airlane-server"]
