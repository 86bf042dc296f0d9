FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN ./run build

FROM debian:12-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
       libabsl20220623 libassimp5 libcpp-httplib0.11 libgrpc++1.51 libprometheus-cpp-pull1.0 \
       libpng16-16 libprotobuf32 libpugixml1v5 libqhull-r8.0 libspdlog1.10 \
       libtomlplusplus3 libxxhash0 libzstd1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 airlane \
    && install -d -o airlane /data
COPY --from=build /src/build/bin/airlane /src/build/bin/airlane-server /usr/local/bin/
USER 10001
VOLUME /data
EXPOSE 50051 9464
ENTRYPOINT ["airlane-server"]
CMD ["--listen", "0.0.0.0:50051", "--metrics-listen", "0.0.0.0:9464", "--data-dir", "/data"]
