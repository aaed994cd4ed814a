name: node-service
parents: [../base]
variables:
  node:
    type: string
    prompt: Which Node version?
    default: 22
