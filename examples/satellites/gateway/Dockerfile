FROM scratch
COPY bin/gateway /gateway
ENTRYPOINT ["/gateway"]
