# From the root of the repository: docker build -f deployments/Dockerfile -t shopbell .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /out/shopbell ./cmd/shopbell \
    && mkdir -m 700 /out/data

# The binary is static, and holds the console and the time zones.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/shopbell /usr/bin/shopbell
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
# There is no /tmp, so temporary files go to the volume too.
ENV SHOPBELL_LISTEN=0.0.0.0:8080 SHOPBELL_DATA_DIR=/data TMPDIR=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/usr/bin/shopbell"]
CMD ["serve"]
