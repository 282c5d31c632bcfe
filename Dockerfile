FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath \
      -ldflags="-s -w -X github.com/agentcard/agentcard/internal/cli.releaseVersion=$VERSION" \
      -o /out/agentcard ./cmd/agentcard \
 && mkdir -m 1777 /out/tmp \
 && mkdir /out/data && chown 65532:65532 /out/data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /
USER 65532:65532
# The catalog keeps its SQLite file in the user's data directory.
ENV HOME=/data XDG_DATA_HOME=/data
WORKDIR /data
VOLUME /data
ENTRYPOINT ["/agentcard"]
