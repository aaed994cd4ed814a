name: go-service
parents: [../base]
