name: with-docker
abstract: true
