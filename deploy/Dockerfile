# From the repository's root: docker build -f deploy/Dockerfile -t bowhead .
# This file has not been built by the project's tests.
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false -ldflags='-s -w' -o /bowhead ./cmd/bowhead && mkdir /data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /bowhead /bowhead
# The settings file and the embedding model. No memory is kept here when there is a PostgreSQL.
COPY --from=build --chown=65532:65532 /data /data
ENV BOWHEAD_HOME=/data/home BOWHEAD_MODELS=/data/models
USER 65532:65532
EXPOSE 7437
ENTRYPOINT ["/bowhead"]
CMD ["serve", "--help"]
