# replicate-server and one game module. From the root of the repository, with BuildKit:
#
#   docker build -f server/deploy/Dockerfile -t cubes .
#   docker build -f server/deploy/Dockerfile -t coop --build-context game=DIR --build-arg MODULE=coop_game.so .

FROM debian:12-slim AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
      g++ cmake ninja-build libboost1.81-dev libboost-program-options1.81-dev libenet-dev libflatbuffers-dev \
      flatbuffers-compiler flatbuffers-compiler-dev libfmt-dev libsodium-dev libgnutls28-dev libnghttp3-dev \
      libngtcp2-dev libngtcp2-crypto-gnutls-dev \
    && rm -rf /var/lib/apt/lists/*
COPY . /src
RUN cmake -S /src -B /build -G Ninja -DCMAKE_BUILD_TYPE=Release -DREPLICATE_BUILD_TESTS=OFF \
      -DREPLICATE_BUILD_EXAMPLES=OFF \
    && cmake --build /build \
    && DESTDIR=/staged cmake --install /build --strip

# The module and the files that it reads. --build-context game=DIR replaces this stage.
FROM scratch AS game
COPY --from=build /staged/usr/local/lib/replicate/cubes_game.so /

FROM debian:12-slim
RUN apt-get update && apt-get install -y --no-install-recommends \
      libboost-program-options1.81.0 libenet7 libflatbuffers2 libfmt9 libsodium23 libgnutls30 libnghttp3-3 \
      libngtcp2-9 libngtcp2-crypto-gnutls2 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /staged/usr/local/bin/replicate-server /usr/local/bin/
COPY --from=build /staged/usr/local/lib/ /usr/local/lib/
RUN ldconfig && replicate-server --version
COPY --from=game / /opt/game/
WORKDIR /opt/game

ARG MODULE=cubes_game.so
ENV REPLICATE_GAME=/opt/game/${MODULE}
ENV REPLICATE_LISTEN=0.0.0.0:7777
ENV REPLICATE_LOG_FORMAT=json
EXPOSE 7777/udp
USER 10001:10001
ENTRYPOINT ["replicate-server"]
