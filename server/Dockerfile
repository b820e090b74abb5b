# From the repository's root: docker build -f server/Dockerfile -t cinderkeep-server:0.1.0 .
FROM rust:1.95-bookworm AS build
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
WORKDIR /source
COPY . .
ENV CARGO_PROFILE_RELEASE_STRIP=debuginfo
RUN cargo build --locked --release -p cinderkeep-server --features lag-compensation
RUN game/web/build
# The program, the browser client beside it, and the few libraries that it loads.
RUN install -D target/release/cinderkeep-server /image/usr/local/bin/cinderkeep-server \
    && cp -R target/web /image/usr/local/bin/web \
    && ldd target/release/cinderkeep-server | grep -o '/[^ ]*' | xargs -I '{}' install -D '{}' '/image{}' \
    && mkdir -p /folders/cinderkeep

FROM scratch
COPY --from=build /image /
COPY --from=build --chown=65532:65532 /folders /data
# This makes /data/cinderkeep the default data folder, so that `admin` needs no flag either.
ENV PATH=/usr/local/bin HOME=/data XDG_DATA_HOME=/data
USER 65532:65532
WORKDIR /data/cinderkeep
VOLUME /data/cinderkeep
EXPOSE 7777/udp 7777/tcp
ENTRYPOINT ["cinderkeep-server"]
